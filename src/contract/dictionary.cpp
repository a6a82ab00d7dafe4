#include "contract/dictionary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "contract/reach.hpp"
#include "value/text.hpp"
#include "value/window.hpp"

namespace querygate::contract {
namespace {

/// Past this many columns, a resource that has a dictionary of its own is only named.
constexpr std::size_t max_related_columns = 300;

/// A heading, or a column with what it allows.
struct Line {
  std::string text;
  std::string allows;
};

std::string spelled_name(const std::string& name) { return is_word(name) ? name : Json(name).dump(); }

std::string spelled_labels(const Enumeration& enumeration) {
  std::vector<std::string> labels;
  labels.reserve(enumeration.entries.size());
  for (const auto& entry : enumeration.entries) {
    labels.push_back(entry.label.is_string() ? spelled_name(entry.label.text()) : entry.label.dump());
  }
  return join(labels, "|");
}

std::string grants_text(const Column& column, bool filters_only) {
  if (column.type == Type::vector) return "similar only";
  if (column.is_measure) return "a measure, already aggregated; sort; having";
  if (column.redacted) return "redacted";
  const Grants& grants = column.grants;
  std::vector<std::string> parts;
  if (!grants.selectable) parts.emplace_back("no select");
  if (!grants.operators.empty()) parts.push_back(join(grants.operators.spelled(), " "));
  if (!column.filter_values.empty()) parts.push_back("only with the values " + Json(column.filter_values).dump());
  if (filters_only) return join(parts, "; ");
  if (!grants.aggregates.empty()) parts.push_back(join(grants.aggregates.spelled(), " "));
  if (grants.groupable)
    parts.push_back(grants.buckets.empty() ? "group" : "group by " + join(grants.buckets.spelled(), " "));
  if (grants.sortable) parts.emplace_back("sort");
  if (grants.computable) parts.emplace_back("compute");
  return join(parts, "; ");
}

Line column_line(const View& view, const Resource& resource, const Column& column, bool filters_only) {
  std::string text = "- " + spelled_name(column.name);
  const bool type_matters = !column.grants.operators.empty() || column.grants.computable;
  if (column.enumeration && !column.redacted) {
    text += ' ' + spelled_labels(*column.enumeration);
  } else if (type_matters && column.type != Type::string && column.type != Type::untyped && !column.mask) {
    text += fmt::format(" {}", spell(column.type));
  }
  if (!column.unit.empty()) text += " in " + one_line(column.unit);
  if (column.unit_field) {
    const auto& columns = view.columns(resource);
    const auto unit = std::ranges::find(columns, column.unit_field, &Column::field);
    text += unit == columns.end() || (*unit)->mask ? " in a unit that differs by row"
                                                   : " in each row's " + spelled_name((*unit)->name);
  }
  if (!column.description.empty()) text += " (" + one_line(column.description) + ')';
  return {text, grants_text(column, filters_only)};
}

std::string titled(const Resource& resource) {
  return resource.name + (resource.description.empty() ? "" : ": " + one_line(resource.description));
}

std::string spelled_paths(const std::vector<RelationPath>& paths) {
  std::vector<std::string> parts;
  for (const RelationPath& path : paths) {
    const bool described = path.last && !path.last->description.empty();
    parts.push_back(fmt::format("{}.* ({}{})", path.text, path.many ? "many" : "one",
                                described ? "; " + one_line(path.last->description) : ""));
  }
  return join(parts, ", ");
}

/// A, B, … Z, A1, B1, …
std::string tag_name(std::size_t index) {
  return fmt::format("[{}{}]", static_cast<char>('A' + (index % 26)), index < 26 ? "" : std::to_string(index / 26));
}

/// Writes the lines. A list of grants that repeats is replaced by a tag such as `[A]`, if that saves bytes.
std::string with_tags(const std::vector<Line>& lines) {
  std::map<std::string_view, std::size_t> uses;
  for (const Line& line : lines) ++uses[line.allows];
  std::map<std::string_view, std::string> tags;
  std::string legend;
  std::string body;
  for (const auto& [text, allows] : lines) {
    constexpr std::size_t tag_bytes = 4;
    const std::size_t count = uses[allows];
    if (!tags.contains(allows) && (count - 1) * allows.size() > (count + 2) * tag_bytes) {
      const std::string& tag = tags.emplace(allows, tag_name(tags.size())).first->second;
      legend += fmt::format("{} means {}\n", tag, allows);
    }
    body += allows.empty() ? text : text + ": " + (tags.contains(allows) ? tags[allows] : allows);
    body += '\n';
  }
  return legend + body;
}

/// How to write the values of the types that can be filtered by.
std::string value_forms(WordSet<Type> types, WordSet<Operator> operators) {
  std::string text;
  if (types.has(Type::datetime)) {
    text += "Dates: YYYY-MM-DD (the whole day) or YYYY-MM-DD HH:MM:SS.\n";
  } else if (types.has(Type::date)) {
    text += "Dates: YYYY-MM-DD.\n";
  }
  if (operators.has(Operator::within)) {
    std::string forms(window_forms);
    constexpr std::string_view sub_day = "seconds|minutes|hours|";
    if (!types.has(Type::datetime)) forms.erase(forms.find(sub_day), sub_day.size());
    text += fmt::format("within: {} (from now).\n", forms);
  }
  return text;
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

std::string dictionary(const View& view, const Resource& root, const Offer& describable) {
  const std::array roots{&root};
  const std::vector<Reached> reached = reach(view, roots);
  std::vector<Line> lines;
  for (const auto& [resource, paths] : reached) {
    if (resource != &root) {
      const bool named_only = lines.size() > max_related_columns && find_offered(view, describable, resource->name);
      lines.push_back(
          {fmt::format("{} is {}", spelled_paths(paths),
                       named_only ? resource->name + ", which has its own dictionary" : titled(*resource))});
      if (named_only) continue;
    }
    for (const Column* column : view.columns(*resource)) {
      if (column->type != Type::vector || resource == &root)
        lines.push_back(column_line(view, *resource, *column, false));
    }
    if (resource == &root && !paths.empty())
      lines.push_back({fmt::format("{} is {} again", spelled_paths(paths), root.name)});
  }

  const Abilities can = Abilities::of(view, roots);
  std::string text = titled(root) + "\nOnly these columns exist. Each allows select and what follows its colon.\n";
  text += with_tags(lines) + value_forms(can.filtered_types, can.grants.operators);
  if (can.grants.computable)
    text += "A column that allows compute and shows no type is text, even if it holds numbers.\n";
  if (can.full_language() && can.to_many)
    text +=
        "A path through a (many) relation gives a row for each related row, and a filter on it keeps those that "
        "match.\n";
  if (root.open) text += "Open to with, join, combine and subplans.\n";
  const std::int64_t most = std::min(root.max_limit, view.limits().max_rows);
  text += fmt::format("Rows: {} by default, {} at most.", std::min(root.default_limit, most), most);
  if (reached.size() > 1 || !reached[0].paths.empty())
    text += fmt::format(" Relations chain {} deep.", view.limits().relation_depth);
  return text + '\n';
}

std::string table_dictionary(const View& view, const std::vector<const Resource*>& tables) {
  std::vector<Line> lines;
  WordSet<Type> types;
  WordSet<Operator> operators;
  for (const Resource* table : tables) {
    lines.push_back({titled(*table)});
    for (const Column* column : view.columns(*table)) {
      if (column->type == Type::vector || column->is_measure) continue;
      lines.push_back(column_line(view, *table, *column, true));
      if (!column->grants.operators.empty()) types.add(column->type);
      operators = operators | column->grants.operators;
    }
  }
  return "Only these tables and columns exist. A column's operators follow its colon.\n" + with_tags(lines) +
         value_forms(types, operators);
}

}  // namespace querygate::contract
