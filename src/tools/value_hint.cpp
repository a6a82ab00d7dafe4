#include "tools/value_hint.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/look_up.hpp"
#include "value/letters.hpp"
#include "value/text.hpp"

namespace querygate::tools {
namespace {

constexpr std::size_t max_suspects = 4;
constexpr std::size_t max_sought = 5;
constexpr std::size_t values_shown = 5;

/// A condition that may be why nothing matched, rewritten to start at a resource.
struct Suspect {
  ValueSource source;
  Json condition;
};

/// Finds the comparisons of a text or a date with a value, anywhere in a plan but under a negation.
class SuspectFinder {
 public:
  SuspectFinder(const View& view, const Offer& offer) : view_(&view), offer_(&offer) {}

  std::vector<Suspect> in(const Json& plan) && {
    search(plan, plan, "");
    std::ranges::stable_partition(found_, [](const Suspect& each) { return !is_calendar(each.source.column->type); });
    found_.resize(std::min(found_.size(), max_suspects));
    return std::move(found_);
  }

 private:
  /// `prefix` is the path of the relation tests around `part`.
  void search(const Json& part, const Json& plan, const std::string& prefix) {
    for (const Json& item : part.items()) search(item, plan, prefix);
    const std::string& op = part["operator"].text();
    if (op == "not" || op == "none" || op == "all" || op == "not_in" || op == "not_exists" || op == "except") return;
    if (const auto known = parse_word<Operator>(op); known && part.find("value")) consider(part, *known, plan, prefix);
    for (const auto& [key, member] : part.members()) {
      if (key == "plan") {
        search(member, member, "");
      } else if (key != "value" && key != "having" && key != "qualify") {
        search(member, plan, part.find("relation") ? prefix + part["relation"].text() + '.' : prefix);
      }
    }
  }

  void consider(const Json& comparison, Operator op, const Json& plan, const std::string& prefix) {
    const Json& left = comparison.find("left") ? comparison["left"] : comparison;
    if (!left["column"].is_string() || left.find("function") || left.find("bucket")) return;
    ValueSource source{find_offered_in_any_case(*view_, *offer_, plan["resource"].text()),
                       prefix + left["column"].text()};
    const std::size_t dot = source.path.find('.');
    for (const Json& join : plan["join"].items()) {
      if (dot == std::string::npos ||
          !same_letters(join[join.find("as") ? "as" : "resource"].text(), source.path.substr(0, dot)))
        continue;
      source = {find_offered_in_any_case(*view_, *offer_, join["resource"].text()), source.path.substr(dot + 1)};
      break;
    }
    source.column = source.root ? column_at(*view_, *source.root, source.path) : nullptr;
    if (!source.column || !source.column->shows_values()) return;
    const Type type = source.column->type;
    const bool seeks_text =
        (type == Type::string || type == Type::untyped || source.column->enumeration) &&
        (op == Operator::equal || op == Operator::in || (pattern_tests.has(op) && op != Operator::not_like));
    const bool seeks_time =
        is_calendar(type) && (op == Operator::equal || op == Operator::within || order_tests.has(op));
    const Json condition =
        Json::object({{"column", source.path}, {"operator", spell(op)}, {"value", comparison["value"]}});
    if ((seeks_text || seeks_time) && std::ranges::count(found_, condition, &Suspect::condition) == 0)
      found_.push_back({std::move(source), condition});
  }

  const View* view_;
  const Offer* offer_;
  std::vector<Suspect> found_;
};

bool is_nothing(const Json& cell) { return cell.is_null() || cell == Json(0); }

/// A stored zero or null is an answer. An aggregate's may not be.
bool selects_stored_values(const View& view, const Offer& offer, const Json& plan) {
  const Resource* root = find_offered_in_any_case(view, offer, plan["resource"].text());
  return std::ranges::any_of(plan["select"].items(), [&](const Json& entry) {
    const Column* column = root && !entry.find("function") ? column_at(view, *root, entry["column"].text()) : nullptr;
    return column && !column->is_measure;
  });
}

std::vector<std::string> texts_sought(const Json& value) {
  std::vector<std::string> texts;
  for (const Json& item : value.is_array() ? value.items() : Json::Array{value}) {
    if (texts.size() == max_sought) break;
    std::ranges::replace(texts.emplace_back(item.text()), '%', ' ');
  }
  return texts;
}

/// What the column holds, as the end of a hint.
Result<Hint> what_it_holds(const LookUp& look_up, const Suspect& suspect) {
  if (is_calendar(suspect.source.column->type)) {
    const auto ends = look_up.range(suspect.source);
    if (!ends) return ends.error();
    return ends->empty()
               ? Hint()
               : Hint{fmt::format(" Its values run from {} to {}.", ends->front().dump(), ends->back().dump()), 1};
  }
  const auto found = look_up.values(suspect.source, texts_sought(suspect.condition["value"]), values_shown);
  if (!found) return found.error();
  if (found->values.empty()) return Hint{" It is null in all of them."};
  const std::string_view nearness = found->near > 0 ? "The nearest values" : "Some of its values";
  return Hint{
      fmt::format(" {}: {}", found->complete ? "All its values, nearest first" : nearness, Json(found->values).dump()),
      found->values.size()};
}

/// Empty if every condition matches some row.
Hint value_hint(const ToolContext& context, const ToolCall& call, const Offer& offer, const Json& plan) {
  const std::chrono::milliseconds time(context.view.limits().hint_timeout_ms);
  if (time.count() == 0 || plan.find("cursor") || plan["offset"].integer() > 0) return {};
  const LookUp look_up(context, call, offer, value_hint_name, time);
  for (const Suspect& suspect : SuspectFinder(context.view, offer).in(plan)) {
    const auto matches = look_up.matches(suspect.source, suspect.condition);
    if (!matches) break;
    if (*matches) continue;
    const auto held = what_it_holds(look_up, suspect);
    Hint hint = held ? *held : Hint();
    hint.text.insert(0,
                     fmt::format("No row of {} has {} {} {}.", suspect.source.root->name, suspect.source.path,
                                 suspect.condition["operator"].text(), clip(suspect.condition["value"].dump(), 200)));
    return hint;
  }
  return {};
}

}  // namespace

Hint hint_for_answer(const ToolContext& context, const ToolCall& call, const Offer& offer, const Answer& answer,
                     const std::function<Json()>& tidy_plan) {
  const bool is_empty = answer.rows.empty();
  if (!is_empty && (answer.rows.size() > 1 || !std::ranges::all_of(answer.rows[0], is_nothing))) return {};
  const Json plan = tidy_plan();
  if (!is_empty && selects_stored_values(context.view, offer, plan)) return {};
  Hint hint = value_hint(context, call, offer, plan);
  if (is_empty && hint.text.empty()) hint.text = hint_for_plan(plan);
  return hint;
}

}  // namespace querygate::tools
