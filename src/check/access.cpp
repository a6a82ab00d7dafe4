#include "check/access.hpp"

#include <algorithm>

#include "check/wording.hpp"
#include "value/text.hpp"

namespace querygate::check {
namespace {

std::string relation_in_words(const Relation& relation, const Caller& caller) {
  std::string words =
      fmt::format("leads to {} {}", relation.many ? "many rows of" : "one row of", relation.target().name);
  if (!relation.last.scope.is_public()) words += ", of those " + rows_in_words(relation.last.scope, &caller);
  if (relation.link && !relation.link->scope.is_public())
    words += ", by links " + rows_in_words(relation.link->scope, &caller);
  if (!relation.when.is_public()) words += ", from rows " + rows_in_words(relation.when, &caller);
  return relation.with_deleted ? words + ", deleted ones included" : words;
}

void describe_resource_access(const Resource& resource, const View& view, const Caller& caller,
                              const std::vector<Finding>& risks, std::vector<std::string>& lines) {
  std::set<std::string> subjects{resource.name};
  lines.push_back(fmt::format("{}{}{}", resource.name, resource.root ? "" : " (through relations only)",
                              resource.open && resource.root ? " (open to joins and subplans)" : ""));
  lines.push_back(fmt::format("  rows: {}{}", rows_in_words(resource.scope, &caller),
                              resource.soft_delete ? ", except deleted ones" : ""));
  for (const Column* column : view.columns(resource)) {
    lines.push_back(fmt::format("  {}: {}", column->name, column_in_words(*column)));
    subjects.insert(subject_of(resource, column->name));
  }
  for (const Relation* relation : view.relations(resource)) {
    lines.push_back(fmt::format("  {}: {}", relation->name, relation_in_words(*relation, caller)));
    subjects.insert(subject_of(resource, relation->name));
  }
  std::vector<std::string> hidden;
  const auto add_hidden = [&](const auto& members) {
    for (const auto& member : members) {
      if (!subjects.contains(subject_of(resource, member.name))) hidden.push_back(member.name);
    }
  };
  add_hidden(resource.columns);
  add_hidden(resource.relations);
  if (!hidden.empty()) lines.push_back("  hidden: " + join(hidden, ", "));
  for (const Finding& risk : risks) {
    if (subjects.contains(risk.subject) && (!risk.form || std::ranges::count(view.columns(resource), risk.form) > 0))
      lines.push_back(fmt::format("  risk in {}: {}", risk.subject, risk.message));
  }
}

}  // namespace

std::set<const Resource*> reachable_resources(const View& view) {
  std::set<const Resource*> reached(view.roots().begin(), view.roots().end());
  for (std::int64_t depth = 0; depth < view.limits().relation_depth; ++depth) {
    for (const Resource* resource : std::set(reached)) {
      for (const Relation* relation : view.relations(*resource))
        reached.insert({relation->first().target, &relation->target()});
    }
  }
  return reached;
}

std::vector<std::string> describe_access(const Policy& policy, const View& view, const Caller& caller,
                                         const std::vector<Finding>& risks) {
  std::vector<std::string> lines{"Access for the caller " + caller.attributes().dump()};
  for (const Attribute& attribute : policy.attributes) {
    if (!caller[attribute.name].is_null() && !attribute.of(caller)) {
      lines.push_back(fmt::format("Its {} is not of the declared type, and counts as missing.", attribute.name));
    }
  }
  const Caller as_read = without_mistyped(policy, caller);
  const auto reached = reachable_resources(view);
  std::vector<std::string> unreached;
  for (const Resource& resource : policy.resources) {
    if (reached.contains(&resource)) {
      lines.emplace_back();
      describe_resource_access(resource, view, as_read, risks, lines);
    } else {
      unreached.push_back(resource.name);
    }
  }
  lines.emplace_back();
  if (!unreached.empty()) lines.push_back("Out of reach: " + join(unreached, ", "));
  if (view.exports()) lines.push_back(fmt::format("It may export up to {} rows at once.", view.exports()->max_rows));
  if (!view.tools().empty())
    lines.push_back("Named tools, each offered only if this access allows its plan:  " +
                    join(names_of(view.tools()), ", "));
  if (policy.toolset.style == ToolStyle::none) {
    lines.emplace_back("The toolset offers named tools only, so an agent reads no more than their plans do.");
  } else if (policy.toolset.resources) {
    lines.push_back("The toolset lets an agent start only from: " + join(*policy.toolset.resources, ", "));
  }
  return lines;
}

}  // namespace querygate::check
