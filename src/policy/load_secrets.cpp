#include <algorithm>

#include "policy/loader.hpp"

// Redacts the columns that their words mark as secrets. That is a guess, so it fails no policy: what the policy allows
// on such a column lapses.
namespace querygate {
namespace {

constexpr std::string_view how_to_settle = "Write redact: false if it holds no secret, or else redact: true.";

/// A key of no known kind that identifies rows is taken for an identifier.
bool holds_secret(const SecretFinder& finder, const Resource& resource, const Field& field, std::string_view alias) {
  Secrecy secrecy = finder.judge(field.name.text(), field.type);
  if (alias != field.name.text()) secrecy = std::max(secrecy, finder.judge(alias, field.type));
  for (const std::string& key : field.json_path) secrecy = std::max(secrecy, finder.judge(key, field.type));
  if (field.json_path.size() > 1) secrecy = std::max(secrecy, finder.judge(join(field.json_path, "_"), field.type));
  if (secrecy != Secrecy::some_key) return secrecy == Secrecy::secret;
  const auto matches_it = [&](const Relation& relation) {
    return std::ranges::count(relation.first().matches, &field, &Match::from) > 0;
  };
  return !field.refers && std::ranges::count(resource.key, &field) == 0 &&
         std::ranges::none_of(resource.relations, matches_it);
}

/// Gives whether the form had a grant besides `selectable`.
bool redact_form(Column& form) {
  const Grants before = std::exchange(form.grants, {.selectable = form.grants.selectable});
  form.redacted = true;
  return before.sortable || before.groupable || before.computable || !before.operators.empty() ||
         !before.aggregates.empty();
}

/// A form with a mask or `filter_values` stays: its author has said how much of the value may show.
void redact_column(Policy& policy, const Resource& resource, Column& column) {
  if (std::ranges::all_of(column.forms(), &Column::conceals)) return;
  bool lapsed = redact_form(column);
  for (Column& variant : column.variants) lapsed = (!variant.conceals() && redact_form(variant)) || lapsed;
  if (!lapsed) return;
  policy.lapses.push_back(
      {fmt::format("{}.{}", resource.name, column.name),
       fmt::format("It is named like a secret, so it is redacted and its grants do not apply. {}", how_to_settle),
       column.position});
}

/// Gives whether it found a secret.
bool redact_resource(Loader& loader, Resource& resource) {
  bool found = false;
  const SecretFinder finder = resource.secret_finder();
  std::set<const Field*> listed;
  for (Column& column : resource.columns) {
    if (!column.field) continue;
    listed.insert(column.field);
    if (!column.redacted && !loader.declared_harmless.contains(column.field) &&
        holds_secret(finder, resource, *column.field, column.name)) {
      redact_column(loader.policy, resource, column);
      found = true;
    }
  }
  for (const Field& field : resource.fields) {
    if (!listed.contains(&field) && holds_secret(finder, resource, field, field.name.text()))
      resource.unlisted_secrets.push_back(&field);
  }
  return found || !resource.unlisted_secrets.empty();
}

void hide_terms_over_secrets(Loader& loader) {
  Policy& policy = loader.policy;
  std::optional<std::size_t> nobody;
  for (Resource& resource : policy.resources) {
    for (Column& column : resource.columns) {
      if (column.field || loader.services.check_term(policy, resource, *column.term)) continue;
      if (!nobody) {
        nobody = policy.visibility_rules.size();
        policy.visibility_rules.push_back({RuleGroup{.connective = Connective::any}});
      }
      column.visibility.push_back(*nobody);
      resource.columns_vary = true;
      policy.lapses.push_back({fmt::format("{}.{}", resource.name, column.name),
                               "It is hidden, since its term reads a column that is named like a secret. If that "
                               "column holds none, list it with redact: false.",
                               column.position});
    }
  }
}

}  // namespace

void redact_by_words(Loader& loader, const Setting& tools) {
  Policy& policy = loader.policy;
  bool found = false;
  for (Resource& resource : policy.resources) found = redact_resource(loader, resource) || found;
  if (found) hide_terms_over_secrets(loader);
  if (policy.lapses.empty()) return;
  // A tool whose plan does not bind is offered to nobody.
  for (const NamedTool& tool : policy.tools) {
    const std::vector<Issue> issues = loader.services.check_tool(policy, tool);
    if (issues.empty()) continue;
    policy.lapses.push_back({"",
                             fmt::format("The tool {} is not offered, since it needs a grant that has lapsed. {}",
                                         quote(tool.name), issues[0].message),
                             tools[tool.name].position()});
  }
}

}  // namespace querygate
