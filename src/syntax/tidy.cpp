#include "syntax/tidy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "syntax/expander.hpp"
#include "value/text.hpp"
#include "value/vocabulary.hpp"

namespace querygate {
namespace {

using syntax::is_blank;

template <std::size_t N>
bool among(std::string_view key, const std::array<std::string_view, N>& keys) {
  return std::ranges::find(keys, key) != keys.end();
}

/// `over: {}` is a window over all rows, and an empty `conditions` or `value` has a meaning of its own.
constexpr auto keys_with_meaningful_empty =
    std::to_array<std::string_view>({"over", "conditions", "value", "plan", "text"});

Issue too_large(std::string message) { return {.code = "plan_too_large", .message = std::move(message)}; }

Issue past_limits() {
  return too_large(fmt::format("In its long form, a plan may hold {} objects and {} values, {} levels deep.",
                               max_plan_objects, max_plan_values, Json::max_depth));
}

/// The schemas give a comparison, a group and a relation test one object, and some models fill in every key of an
/// object. This removes the blank keys of the forms that were not meant. Unknown keys stay, to be refused.
void drop_unused_keys(Json& json) {
  const bool compares = !is_blank(json["column"]);
  const bool tests_rows = !is_blank(json["conditions"]) || !is_blank(json["relation"]);
  const bool is_group = parse_word<Connective>(json["operator"].text()).has_value();
  std::erase_if(json.edit_members(), [&](const Json::Member& member) {
    if (!is_blank(member.value) || !among(member.key, keys_of_forms)) return false;
    if (member.key == "conditions") return !is_group;
    if (member.key == "value") return member.value.is_null() || (tests_rows && !compares);
    return member.key != "over" || member.value.is_null();
  });
}

class Tidier {
 public:
  std::optional<Issue> issue;

  void tidy(Json& json, int depth) {
    if (++values_ > max_plan_values || (json.is_object() && ++objects_ > max_plan_objects) || depth > Json::max_depth) {
      issue = past_limits();
    }
    if (issue) return;
    if (json.is_array()) {
      for (Json& item : json.edit_items()) tidy(item, depth + 1);
    } else if (json.is_object()) {
      bool has_blanks = false;
      for (auto& [key, value] : json.edit_members()) {
        if (key == "value" && value.is_string() && takes_list(json["operator"].text())) syntax::unwrap(value);
        tidy(value, depth + 1);
        if (!is_blank(value)) continue;
        has_blanks = true;
        const bool no_window = key == "over" && (!value.is_object() || json["function"].text().empty());
        if (!among(key, keys_with_meaningful_empty) || no_window) value = Json();
      }
      if (has_blanks && json.members().size() > 1) drop_unused_keys(json);
    }
  }

 private:
  static bool takes_list(std::string_view word) {
    const auto op = parse_word<Operator>(word);
    return op && list_takers.has(*op);
  }

  std::size_t objects_ = 0;
  std::size_t values_ = 0;
};

}  // namespace

Error refused_plan(std::vector<Issue> issues) {
  return {.failure = Failure::invalid_query_plan,
          .message = "The plan was refused. Mend every error and send it again.",
          .issues = std::move(issues)};
}

Result<Json, Issue> parse_arguments(std::string_view text) {
  if (text.size() > max_plan_bytes) return too_large(fmt::format("A plan may have {} bytes at most.", max_plan_bytes));
  auto parsed = Json::parse(text);
  if (parsed && parsed->is_string() && trim(parsed->text()).starts_with('{')) parsed = Json::parse(parsed->text());
  if (parsed && !parsed->is_object()) return Issue{.code = "invalid_type", .message = "Expected a JSON object."};
  return parsed;
}

std::optional<Issue> expand_plan(Json& plan, syntax::PathMap& paths) {
  syntax::Expander expander(paths);
  expander.object(plan, {});
  return expander.gave_up() ? std::optional(past_limits()) : std::nullopt;
}

std::optional<Issue> tidy_plan(Json& plan, syntax::PathMap& paths) {
  if (auto issue = expand_plan(plan, paths)) return issue;
  Tidier tidier;
  tidier.tidy(plan, 0);
  return tidier.issue;
}

Result<TidyPlan> read_tidy_plan(std::string_view text) {
  auto sent = parse_arguments(text);
  if (!sent) return refused_plan({sent.error()});
  TidyPlan plan{*std::move(sent)};
  if (auto issue = tidy_plan(plan.json, plan.paths)) return refused_plan({*std::move(issue)});
  return plan;
}

Json shape_of(const Json& plan) {
  if (!plan.is_array() && !plan.is_object()) return plan;
  Json shape = plan.is_array() ? Json::array() : Json::object();
  for (const Json& item : plan.items()) shape.push(shape_of(item));
  for (const auto& [key, value] : plan.members()) {
    if (value.is_null() || key == "cursor") continue;
    shape.edit_members().push_back({key, key == "value" || key == "text" ? Json("?") : shape_of(value)});
  }
  return shape;
}

}  // namespace querygate
