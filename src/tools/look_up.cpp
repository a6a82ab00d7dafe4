#include "tools/look_up.hpp"

#include <algorithm>
#include <set>

#include "bind/knowledge.hpp"
#include "value/letters.hpp"
#include "value/likeness.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate::tools {
namespace {

constexpr std::int64_t max_rows_read = 1000;
constexpr std::size_t max_value_bytes = 120;
/// So few that an agent is best served by all of them.
constexpr std::size_t few_values = 30;
constexpr std::size_t few_bytes = 600;
constexpr double least_likeness = 0.3;

Json term_of(const ValueSource& source) { return Json::object({{"column", source.path}}); }

Json test_of(const ValueSource& source, Operator op, std::string_view text) {
  return term_of(source).set("operator", spell(op)).set("value", text);
}

/// Wider and wider ways to find a text among many. One typo leaves one half of it whole.
std::vector<Json> searches_for(const ValueSource& source, const std::string& sought, bool joins_conditions) {
  const auto& granted = source.column->grants.operators;
  const Operator op = granted.has(Operator::search) ? Operator::search : Operator::contains;
  const std::vector<std::string_view> letters = characters_of(trim(utf8_prefix(sought, 90)));
  if (!granted.has(op) || letters.empty()) return {};
  std::vector<Json> searches{test_of(source, op, join(letters, ""))};
  if (letters.size() < 4) return searches;
  const Json::Array halves{test_of(source, op, trim(join(std::span(letters).first(letters.size() / 2), ""))),
                           test_of(source, op, trim(join(std::span(letters).subspan(letters.size() / 2), "")))};
  if (joins_conditions) {
    searches.push_back(Json::object({{"operator", "or"}, {"conditions", halves}}));
  } else {
    searches.insert(searches.end(), halves.begin(), halves.end());
  }
  return searches;
}

/// The values that have been read, in the order of their first reading.
class Candidates {
 public:
  Candidates(const View& view, const Column& column, std::vector<std::string> sought) : sought_(std::move(sought)) {
    for (const std::string& text : std::vector(sought_)) {
      if (const Json* meant = value_meant_by(view, column, text)) sought_.insert(sought_.begin(), meant->text());
    }
  }

  [[nodiscard]] const std::vector<std::string>& sought() const { return sought_; }
  [[nodiscard]] double best() const {
    return scored_.empty() ? 0 : std::ranges::max(scored_, {}, &Scored::score).score;
  }

  void add(const Answer& answer) {
    for (const Json::Array& row : answer.rows) {
      const Json& value = row[0];
      if (value.is_null() || !seen_.insert(value.text()).second) continue;
      double score = 0;
      for (const std::string& text : sought_) score = std::max(score, likeness(text, value.text()));
      scored_.push_back(
          {value.is_string() ? Json(clip(value.text(), max_value_bytes)) : value, score < least_likeness ? 0 : score});
      bytes_ += scored_.back().value.text().size();
    }
  }

  FoundValues take(std::size_t most, bool are_all) {
    std::ranges::stable_sort(scored_, std::greater(), &Scored::score);
    const auto near =
        static_cast<std::size_t>(std::ranges::count_if(scored_, [](const Scored& each) { return each.score > 0; }));
    const bool are_few = are_all && scored_.size() <= few_values && bytes_ <= few_bytes;
    const std::size_t count = are_few ? scored_.size() : std::min(most, near > 0 ? near : scored_.size());
    FoundValues found{.complete = are_all && count == scored_.size(), .near = std::min(near, count)};
    for (Scored& each : std::span(scored_).first(count)) found.values.push_back(std::move(each.value));
    return found;
  }

 private:
  struct Scored {
    Json value;
    double score;
  };
  std::vector<std::string> sought_;
  std::vector<Scored> scored_;
  std::set<std::string> seen_;
  std::size_t bytes_ = 0;
};

}  // namespace

const Column* column_at(const View& view, const Resource& root, std::string_view path) {
  const auto steps = split(path, '.');
  const Resource* resource = &root;
  const Relation* relation = nullptr;
  for (const std::string_view step : std::span(steps).first(steps.size() - 1)) {
    const Resource* link = relation && relation->link && step == "pivot" ? relation->link->target : nullptr;
    relation = link ? nullptr : view.relation(*resource, name_meant(step, names_of(view.relations(*resource))));
    if (!link && !relation) return nullptr;
    resource = link ? link : &relation->target();
  }
  return view.column(*resource, name_meant(steps.back(), names_of(view.columns(*resource))));
}

LookUp::LookUp(const ToolContext& context, const ToolCall& call, const Offer& offer, std::string_view tool,
               std::chrono::milliseconds time)
    : context_(&context), call_(&call), offer_(&offer), tool_(tool), end_(std::chrono::steady_clock::now() + time) {}

Result<Answer> LookUp::run(const ValueSource& source, Json plan) const {
  RunOptions options = call_->options;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(end_ - std::chrono::steady_clock::now());
  if (left.count() < 1) return Error{.failure = Failure::timeout, .message = "The look-up took too long."};
  options.timeout =
      std::min(left, options.timeout.value_or(std::chrono::milliseconds(context_->view.limits().timeout_ms)));
  const auto give = [&](const View& /*view*/, Json& given) -> Status {
    given = std::move(plan.set("resource", source.root->name));
    return Done{};
  };
  return context_->pipeline.run(give, {call_->caller, options, *offer_, tool_});
}

Result<bool> LookUp::matches(const ValueSource& source, const Json& condition) const {
  const auto answer =
      run(source, Json::object({{"select", Json::array({term_of(source)})}, {"filters", condition}, {"limit", 1}}));
  if (!answer) return answer.error();
  return !answer->rows.empty();
}

Result<Answer> LookUp::read(const ValueSource& source, const Json& condition) const {
  Json plan = Json::object({{"select", Json::array({term_of(source)})},
                            {"filters", condition},
                            {"limit", std::min(max_rows_read, source.root->max_limit)}});
  // The table tool can neither group nor leave out repeats.
  if (context_->options.style == ToolStyle::table) return run(source, std::move(plan));
  if (!source.column->grants.groupable) return run(source, std::move(plan.set("distinct", true)));
  const Json count = Json::object({{"function", "count"}, {"direction", "desc"}});
  return run(source, std::move(plan.set("group_by", Json::array({term_of(source)})).set("sort", Json::array({count}))));
}

Result<FoundValues> LookUp::values(const ValueSource& source, const std::vector<std::string>& sought,
                                   std::size_t most) const {
  const auto commonest = read(source, {});
  if (!commonest) return commonest.error();
  Candidates candidates(context_->view, *source.column, sought);
  candidates.add(*commonest);
  if (commonest->truncated && !sought.empty()) {
    for (const Json& search :
         searches_for(source, candidates.sought()[0], context_->options.style != ToolStyle::table)) {
      if (candidates.best() == 1) break;
      const auto found = read(source, search);
      if (!found) break;
      candidates.add(*found);
    }
  }
  // What is shown counts against the caller's rows.
  FoundValues found = candidates.take(most, !commonest->truncated);
  found.cut_short = commonest->truncated;
  if (const std::size_t allowed = call_->options.max_rows.value_or(found.values.size());
      allowed < found.values.size()) {
    found.values.resize(allowed);
    found.complete = false;
  }
  return found;
}

Result<Json::Array> LookUp::range(const ValueSource& source) const {
  const Grants& grants = source.column->grants;
  Json::Array ends;
  if (context_->options.style == ToolStyle::table) return ends;
  if (grants.aggregates.has(Aggregate::min) && grants.aggregates.has(Aggregate::max)) {
    const Json select = Json::array({term_of(source).set("function", "min"), term_of(source).set("function", "max")});
    const auto answer = run(source, Json::object({{"select", select}}));
    if (!answer) return answer.error();
    ends = answer->rows.at(0);
  } else if (grants.sortable) {
    for (const char* direction : {"asc", "desc"}) {
      const Json sort = Json::array({term_of(source).set("direction", direction)});
      const auto answer =
          run(source, Json::object({{"select", Json::array({term_of(source)})}, {"sort", sort}, {"limit", 1}}));
      if (!answer) return answer.error();
      ends.push_back(answer->rows.empty() ? Json() : answer->rows[0][0]);
    }
  }
  if (std::ranges::any_of(ends, &Json::is_null)) ends.clear();
  return ends;
}

}  // namespace querygate::tools
