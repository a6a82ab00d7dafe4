#include <fmt/core.h>

#include <algorithm>

#include "policy/loader.hpp"
#include "policy/yaml.hpp"

namespace querygate {
namespace {

std::string describe_misreading(const Resource& resource, const Field& field, Reading better) {
  Json keys = Json::object({{"type", spell(better.type)}});
  if (better.stored_as != StoredAs::iso) keys.set("stored_as", spell(better.stored_as));
  const Column* listed = resource.listing_of(&field);
  if (!listed) keys.set("selectable", false);
  const std::string& name = field.json_path.empty() || !listed ? field.name.text() : listed->name;
  const bool may_count = is_calendar(field.type) && is_numeric(better.type);
  return fmt::format("Most of a sample of {}.{} does not fit the type {}{}. Under the resource's columns, {}: {}: {}{}",
                     resource.name, name, spell(field.type),
                     field.stored_as == StoredAs::iso ? "" : fmt::format(" as {}", spell(field.stored_as)),
                     listed ? "give it these keys" : "add", to_yaml(name), to_yaml(keys),
                     may_count ? " (or stored_as, if the numbers count time)" : "");
}

/// Rows cannot be told apart by a key that reads as null. The engine's own row number can stand in.
void drop_misread_key(Resource& resource) {
  if (std::ranges::all_of(resource.key, [](const Field* field) { return field->misreading.empty(); })) return;
  resource.key.clear();
  for (const Field& field : resource.fields) {
    if (field.implicit) resource.key.push_back(&field);
  }
}

}  // namespace

void check_row_security(Resource& resource, const Setting& scope, const CatalogTable& table,
                        const Capabilities& engine) {
  const RowSecurity& security = table.row_security;
  resource.row_security_is_open = security.is_open;
  if (!engine.has_row_security) {
    scope.fail("invalid_value", fmt::format("{} has no row security. Write the scope here.", engine.name));
  } else if (!security.binds) {
    scope.fail("row_security",
               fmt::format(
                   "This scope relies on the database's row security, but {}.",
                   security.loophole.empty() ? "it is not enabled on " + quote(table.name.text()) : security.loophole));
  } else if (!security.obstacle.empty()) {
    scope.fail("row_security", fmt::format("The database's row security cannot serve this scope: {}. See the source's "
                                           "session, which gives the role and the settings.",
                                           security.obstacle));
  }
}

void check_sample(Resource& resource, const Setting& setting, const CatalogTable& table, const TakeSample& take) {
  std::vector<Field*> doubtful;
  for (Field& field : resource.fields) {
    // A member of a document is often of another type in some rows, by design.
    if (may_not_fit(field) && field.json_path.empty()) doubtful.push_back(&field);
  }
  const TableSample sample = take(table, {doubtful.begin(), doubtful.end()});
  if (const std::string problem = row_security_problem(table, sample); !problem.empty())
    setting.fail_at_key("row_security", std::string(problem));
  for (std::size_t i = 0; i < doubtful.size(); ++i) {
    Field& field = *doubtful[i];
    if (is_misread(table, field, sample.columns[i]))
      field.misreading = describe_misreading(resource, field, likeliest_reading(table, field, sample.columns[i]));
  }
  drop_misread_key(resource);
}

}  // namespace querygate
