#include "contract/column_words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "value/text.hpp"
#include "value/window.hpp"

namespace querygate::contract {
namespace {

std::string spelled_labels(const Enumeration& enumeration) {
  std::vector<std::string> labels;
  labels.reserve(enumeration.entries.size());
  for (const auto& entry : enumeration.entries) {
    labels.push_back(entry.label.is_string() ? spelled_name(entry.label.text()) : entry.label.dump());
  }
  return join(labels, "|");
}

bool has_everything(const Column& column) {
  const Grants& own = column.grants;
  const Grants fitting = Grants::fitting(column.type);
  return own.selectable && own.any_operator && own.any_aggregate && own.computable &&
         own.sortable == fitting.sortable && own.groupable == fitting.groupable && own.buckets == fitting.buckets;
}

}  // namespace

std::string one_line(std::string_view text) {
  std::string line;
  for (const char c : trim(text)) {
    const bool space = c == ' ' || c == '\n' || c == '\r' || c == '\t';
    if (!space || !line.ends_with(' ')) line += space ? ' ' : c;
  }
  return line;
}

std::string spelled_name(const std::string& name) { return is_word(name) ? name : Json(name).dump(); }

std::string column_heading(const View& view, const Resource& resource, const Column& column, bool with_type) {
  std::string text = spelled_name(column.name);
  if (column.enumeration && !column.redacted) {
    text += ' ' + spelled_labels(*column.enumeration);
  } else if (with_type && column.type != Type::string && column.type != Type::untyped && !column.mask &&
             !column.redacted) {
    text += fmt::format(" {}", spell(column.type));
  }
  if (!column.unit.empty()) text += " in " + one_line(column.unit);
  if (column.unit_field) {
    const auto& columns = view.columns(resource);
    const auto unit = std::ranges::find(columns, column.unit_field, &Column::field);
    text += unit == columns.end() || (*unit)->mask ? " in a unit that differs by row"
                                                   : " in each row's " + spelled_name((*unit)->name);
  }
  return column.description.empty() ? text : text + " (" + one_line(column.description) + ')';
}

std::string GrantWords::of(const Column& column, bool filters_only) {
  if (column.type == Type::vector) return "similar only";
  if (column.is_measure) return "a measure, already aggregated; sort; having";
  if (column.redacted) return "redacted";
  const Grants& grants = column.grants;
  if (!grants.operators.empty()) filtered_types_.add(column.type);
  operators_ = operators_ | grants.operators;
  const std::string_view keys = grants.any_key && !filters_only ? "; json_key" : "";
  if (!filters_only && has_everything(column)) {
    all_types_.add(column.type);
    return std::string(everything).append(keys);
  }
  std::vector<std::string> parts;
  if (!grants.selectable) parts.emplace_back("no select");
  if (grants.operators == operators_for(column.type)) {
    filter_types_.add(column.type);
    parts.emplace_back("filter");
  } else if (!grants.operators.empty()) {
    parts.push_back(join(grants.operators.spelled(), " "));
  }
  if (!column.filter_values.empty()) parts.push_back("only with the values " + Json(column.filter_values).dump());
  if (filters_only) return join(parts, "; ");
  if (grants.aggregates == WordSet<Aggregate>::all()) {
    said_aggregate_ = true;
    parts.emplace_back("aggregate");
  } else if (!grants.aggregates.empty()) {
    parts.push_back(join(grants.aggregates.spelled(), " "));
  }
  const auto buckets = view_->has_fiscal_year() ? grants.buckets : grants.buckets - fiscal_buckets;
  if (grants.groupable) parts.push_back(buckets.empty() ? "group" : "group by " + join(buckets.spelled(), " "));
  if (grants.sortable) parts.emplace_back("sort");
  if (grants.computable) parts.emplace_back("compute");
  if (!keys.empty()) parts.emplace_back(keys.substr(2));
  return join(parts, "; ");
}

std::string GrantWords::legend(bool explains_all) const {
  std::string text;
  const WordSet<Type> types = explains_all ? filter_types_ | all_types_ : filter_types_;
  if (explains_all && !all_types_.empty())
    text += "all means filter, group, sort, compute and each aggregate that fits; keys and enums have no sum or avg.\n";
  if (!types.empty()) {
    const auto also = [&](WordSet<Type> kinds, std::string_view where, WordSet<Operator> operators) {
      if (!(types & kinds).empty()) text += fmt::format("; on {} {}", where, join(operators.spelled(), " "));
    };
    text += fmt::format("filter means {} as they fit the type", join(operators_for(Type::number).spelled(), " "));
    also({Type::string, Type::untyped}, "text also", pattern_tests);
    also({Type::date, Type::datetime}, "dates also", {Operator::within});
    also({Type::json}, "json only", operators_for(Type::json));
    text += ".\n";
  }
  if (said_aggregate_) text += fmt::format("aggregate means {}.\n", join(WordSet<Aggregate>::all().spelled(), " "));
  return text;
}

std::string GrantWords::value_forms() const {
  std::string text;
  if (filtered_types_.has(Type::datetime)) {
    text += "Dates: YYYY-MM-DD (the whole day) or YYYY-MM-DD HH:MM:SS.\n";
  } else if (filtered_types_.has(Type::date)) {
    text += "Dates: YYYY-MM-DD.\n";
  }
  if (filtered_types_.has(Type::interval)) text += "Intervals: ISO 8601, as in PT90M.\n";
  if (!operators_.has(Operator::within)) return text;
  std::string forms(window_forms);
  constexpr std::string_view sub_day = "seconds|minutes|hours|";
  if (!filtered_types_.has(Type::datetime)) forms.erase(forms.find(sub_day), sub_day.size());
  if (view_->has_fiscal_year()) forms += fmt::format(", {}", fiscal_window_forms);
  return text + fmt::format("within: {} (from now).\n", forms);
}

}  // namespace querygate::contract
