#include "check/inspection.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "bind/bind.hpp"
#include "bind/knowledge.hpp"
#include "bind/stored_plan.hpp"
#include "check/indexes.hpp"
#include "engine/connection.hpp"
#include "engine/registry.hpp"
#include "engine/source_catalog.hpp"
#include "value/text.hpp"

namespace querygate::check {
namespace {

constexpr std::chrono::seconds time_to_connect{10};

bool reads_table(const Resource& resource, const CatalogTable& table) {
  return resource.table == table.name &&
         (resource.schema.text().empty() ? table.in_default_schema : resource.schema == table.schema);
}

void list_unlisted_columns(const Resource& resource, std::vector<std::string>& lines) {
  std::vector<std::string> names;
  for (const Field& field : resource.fields) {
    if (!field.implicit && !resource.listing_of(&field)) names.push_back(field.name.text());
  }
  if (!names.empty()) lines.push_back(fmt::format("{}: {}", resource.name, join(names, ", ")));
}

Status inspect_source(const Policy& policy, std::size_t index, Inspection& inspection) {
  const Source& source = policy.sources[index];
  const auto connection = connect(source, Deadline::in(time_to_connect));
  if (!connection) return connection.error();
  std::multimap<std::string, const Resource*> readers;
  std::vector<std::string> wanted;
  for (const Resource& resource : policy.resources) {
    if (resource.source != index) continue;
    readers.emplace(wanted.emplace_back(resource.table.text()), &resource);
    list_unlisted_columns(resource, inspection.unlisted);
  }
  auto catalog = read_source_catalog(**connection, source, wanted);
  if (!catalog) return catalog.error();

  std::vector<const CatalogTable*> used;
  std::map<const Resource*, Indexes> large;
  for (CatalogTable& table : catalog->tables) {
    const auto [first, last] = readers.equal_range(table.name.text());
    // A source that no resource names is a replica, which serves the others' tables.
    const bool is_read =
        readers.empty()
            ? std::ranges::any_of(policy.resources, [&](const Resource& each) { return reads_table(each, table); })
            : std::any_of(first, last, [&](const auto& reader) { return reads_table(*reader.second, table); });
    if (is_read) {
      std::vector<const Resource*> resources;
      for (auto reader = first; reader != last; ++reader) {
        if (reads_table(*reader->second, table)) resources.push_back(reader->second);
      }
      if (table.schema.is_callers()) table.schema = catalog->tenant_schema;
      used.push_back(&table);
      auto indexes = (*connection)->indexes_of(table, rows_that_need_an_index);
      if (!indexes) return indexes.error();
      if (!*indexes) continue;
      // A table may be its own index of this.
      (*indexes)->push_back(table.primary_key);
      for (const Resource* resource : resources) large.emplace(resource, **indexes);
    } else if (table.in_default_schema && !readers.empty()) {
      inspection.unlisted.push_back(
          fmt::format("{}: the whole {}", table.name.text(), table.is_view ? "view" : "table"));
    }
  }
  std::ranges::move(find_unindexed(policy, large), std::back_inserter(inspection.warnings));
  const auto access = (*connection)->write_access(used);
  if (!access) return access.error();
  if (access->can_write) {
    const std::string advice =
        !source.engine->has_read_only_sessions
            ? fmt::format("{} has no read-only session, so only the server can forbid writes:", source.engine->name)
            : "Its sessions are read-only, but an account that can only read is safer:";
    inspection.warnings.push_back({"account_can_write", "",
                                   fmt::format("The account of the source {} can write. {}\n{}", quote(source.name),
                                               advice, trim(access->read_only_grants))});
  }
  return Done{};
}

}  // namespace

Result<Inspection> inspect_sources(const Policy& policy) {
  Inspection inspection;
  for (std::size_t index = 0; index < policy.sources.size(); ++index) {
    if (const Status status = inspect_source(policy, index, inspection); !status) return status.error();
  }
  if (const std::filesystem::path file = policy.audit.file; policy.audit.is_to_file()) {
    const bool exists = access(file.c_str(), F_OK) == 0;
    if (access((exists ? file : file.parent_path()).c_str(), W_OK) != 0) {
      inspection.warnings.push_back(
          {"audit_not_writable", "",
           fmt::format("This user cannot write {}, so each of its requests would fail.", policy.audit.file)});
    }
  }
  return inspection;
}

Result<std::shared_ptr<const Policy>> load_for_review(const Document& document) {
  const auto read_catalog = [](const Source& source, const std::vector<std::string>& tables) -> Result<Catalog> {
    const auto connection = connect(source, Deadline::in(time_to_connect));
    if (!connection) return connection.error();
    return read_policy_catalog(**connection, source, tables);
  };
  return load_policy(document, {source_from_url, read_catalog, check_term, check_tool, check_example});
}

}  // namespace querygate::check
