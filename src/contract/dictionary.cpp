#include "contract/dictionary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "contract/knowledge_words.hpp"
#include "contract/reach.hpp"
#include "value/text.hpp"

namespace querygate::contract {
namespace {

/// Past this many columns, a resource that has a dictionary of its own is only named.
constexpr std::size_t max_related_columns = 300;

std::string column_line(const View& view, const Resource& resource, const Column& column, const std::string& allows) {
  const bool type_matters = !column.grants.operators.empty() || column.grants.computable;
  return fmt::format("- {}{}{}\n", column_heading(view, resource, column, type_matters), allows.empty() ? "" : ": ",
                     allows);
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

}  // namespace

std::string dictionary(const View& view, const Resource& root, const Offer& describable) {
  const std::array roots{&root};
  const std::vector<Reached> reached = reach(view, roots);
  GrantWords words(view);
  std::string lines;
  std::size_t columns = 0;
  for (const auto& [resource, paths] : reached) {
    if (resource != &root) {
      const bool named_only = columns > max_related_columns && find_offered(view, describable, resource->name);
      lines += fmt::format("{} is {}\n", spelled_paths(paths),
                           named_only ? resource->name + ", which has its own dictionary" : titled(*resource));
      if (named_only) continue;
    }
    columns += view.columns(*resource).size();
    for (const Column* column : view.columns(*resource)) {
      if (column->type != Type::vector || resource == &root)
        lines += column_line(view, *resource, *column, words.of(*column));
    }
    lines += notes_text(view, resource);
    if (resource == &root && !paths.empty()) lines += fmt::format("{} is {} again\n", spelled_paths(paths), root.name);
  }

  const Abilities can = Abilities::of(view, roots);
  std::string text = titled(root) + "\nOnly these columns exist. Each allows select and what follows its colon.\n";
  text += words.legend(true) + lines + words.value_forms();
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
  return text + '\n' + notes_text(view) + terms_and_examples(view, describable);
}

std::string table_dictionary(const View& view, const std::vector<const Resource*>& tables) {
  GrantWords words(view);
  std::string lines;
  for (const Resource* table : tables) {
    lines += titled(*table) + '\n';
    for (const Column* column : view.columns(*table)) {
      if (column->type != Type::vector && !column->is_measure)
        lines += column_line(view, *table, *column, words.of(*column, true));
    }
    lines += notes_text(view, table);
  }
  return "Only these tables and columns exist. A column's operators follow its colon.\n" + words.legend(true) + lines +
         words.value_forms() + notes_text(view);
}

}  // namespace querygate::contract
