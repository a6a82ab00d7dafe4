#include "draft/draft.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>

#include "policy/policy.hpp"

namespace querygate::draft {
namespace {

bool fits_pattern(const std::string& name, const std::string& pattern) {
  return name == pattern || fnmatch(lower(pattern).c_str(), lower(name).c_str(), 0) == 0;
}

bool fits_any(const std::string& name, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return fits_pattern(name, pattern); });
}

void choose_tables(Draft& draft, const Catalog& catalog, const Options& options, const TakeSample& take_sample) {
  std::set<std::string> other_schemas;
  std::vector<std::string> of_extensions;
  std::vector<std::string> blocked;
  std::string first_problem;
  for (const CatalogTable& table : catalog.tables) {
    const std::string& name = table.name.text();
    if (options.schemas.empty() ? !table.in_default_schema : !fits_any(table.schema.text(), options.schemas)) {
      other_schemas.insert(table.schema.text());
    } else if (!options.tables.empty() && !fits_any(name, options.tables)) {
      continue;
    } else if (table.fields.empty() || !is_utf8(name)) {
      draft.notes.push_back(fmt::format("Left out {}: {}.", printable(quote(name)),
                                        is_utf8(name) ? "its columns cannot be read" : "its name is not UTF-8"));
    } else if (table.of_extension && std::ranges::count(options.tables, name) == 0) {
      of_extensions.push_back(name);
    } else if (const std::string problem = row_security_problem(table, take_sample(table, {})); !problem.empty()) {
      if (blocked.empty()) first_problem = problem;
      blocked.push_back(name);
    } else {
      draft.resources.push_back({.table = &table});
    }
  }
  if (!of_extensions.empty())
    draft.notes.push_back(
        fmt::format("Left out tables that belong to a database extension: {}.", first_few(of_extensions)));
  if (!blocked.empty())
    draft.notes.push_back(fmt::format("Left out {}. {}", first_few(blocked), printable(first_problem)));
  for (const std::string& pattern : options.tables) {
    const auto fits = [&](const DraftResource& resource) { return fits_pattern(resource.table->name.text(), pattern); };
    if (std::ranges::none_of(draft.resources, fits))
      draft.notes.push_back(fmt::format("No table matches {}.", quote(pattern)));
  }
  if (!other_schemas.empty() && (options.schemas.empty() || draft.resources.empty())) {
    draft.notes.push_back(fmt::format("Use --schema to draft the tables in: {}.", first_few(other_schemas)));
  }
}

/// Tables whose names are valid as they are go first, so that a changed name never takes one of theirs.
void name_resources(Draft& draft, const Options& options) {
  std::map<std::string, int> uses;
  for (const DraftResource& resource : draft.resources) ++uses[resource.table->name.text()];
  NameRegister names;
  NameRegister in_policy;
  for (const auto& [table, name] : options.names) {
    names.reserve(name);
    in_policy.reserve(name);
  }
  for (DraftResource& resource : draft.resources) {
    const CatalogTable& table = *resource.table;
    const std::string& name = table.name.text();
    auto given = options.names.find({table.schema.text(), lower(name)});
    if (given == options.names.end() && table.in_default_schema) given = options.names.find({"", lower(name)});
    if (given != options.names.end()) {
      resource.name = given->second;
    } else if (is_resource_name(name) && in_policy.is_free(name) && (table.in_default_schema || uses[name] == 1)) {
      names.reserve(resource.name = name);
    }
  }
  for (DraftResource& resource : draft.resources) {
    if (!resource.name.empty()) continue;
    const std::string& name = resource.table->name.text();
    resource.name =
        names.claim(plain_name(uses[name] > 1 ? resource.table->schema.text() + '_' + name : name, "table"));
  }
}

bool is_key_column(const DraftResource& resource, const Field& field) {
  const auto names_it = [&](const std::string& name) { return column_of(*resource.table, name) == &field; };
  const auto holds_it = [&](const ForeignKey& key) { return std::ranges::any_of(key.columns, names_it); };
  return std::ranges::any_of(resource.table->primary_key, names_it) ||
         std::ranges::any_of(resource.table->foreign_keys, holds_it) || is_matched(resource, field);
}

/// A foreign key holds the same value as the column that it refers to.
bool refers_to_secret(const DraftResource& resource, const Field& field) {
  return std::ranges::any_of(resource.relations, [&](const DraftRelation& relation) {
    const CatalogTable& parent = *relation.target->table;
    return relation.to_parent && std::ranges::any_of(relation.match, [&](const auto& pair) {
             return pair.first == &field &&
                    SecretFinder(parent.name.text(), parent.fields)
                            .judge(pair.second->name.text(), pair.second->type) == Secrecy::secret;
           });
  });
}

DraftColumn draft_column(const Field& field, Reading reading, NameRegister& names, bool open) {
  // A vector needs an embedder, which only the operator can name.
  DraftColumn column{.field = &field, .listed = open && field.type != Type::vector};
  const std::string& name = field.name.text();
  if (!is_column_name(name)) {
    column.settings.set("as", names.claim(plain_name(name, "column")));
  }
  if (field.type != Type::binary && field.type != Type::untyped) column.settings.set("type", spell(reading.type));
  if (reading.stored_as != StoredAs::iso) column.settings.set("stored_as", spell(reading.stored_as));
  if (!field.members.empty() && std::ranges::all_of(field.members, is_utf8))
    column.settings.set("enum", Json::list(field.members));
  if (!trim(field.comment).empty()) column.settings.set("description", trim(field.comment));
  return column;
}

void draft_columns(Draft& draft) {
  const bool listed = draft.exposure != Exposure::nothing;
  std::vector<std::string> secrets;
  std::vector<std::string> secret_keys;
  for (DraftResource& resource : draft.resources) {
    const SecretFinder finder(resource.table->name.text(), resource.table->fields);
    NameRegister names;
    for (const Field& field : resource.table->fields) names.reserve(field.name.text());
    for (const Field& field : resource.table->fields) {
      if (field.implicit) continue;
      const std::string& name = field.name.text();
      const std::string place = resource.name + '.' + clip(name);
      if (!is_spellable(name)) {
        draft.notes.push_back(
            fmt::format("Left out {}: its name cannot be written in a policy. Rename it in a view.", printable(place)));
        continue;
      }
      DraftColumn column = draft_column(field, resource.reading_of(field), names, listed);
      const Secrecy secrecy = refers_to_secret(resource, field) ? Secrecy::secret : finder.judge(name, field.type);
      if (secrecy == Secrecy::none && is_harmless_key(name)) {
        if (is_secret_name(name) || is_secret_name(column.settings["as"].text())) column.settings.set("redact", false);
      } else if (secrecy != Secrecy::none || is_secret_name(name) || is_secret_name(column.settings["as"].text())) {
        const bool kept = listed && secrecy != Secrecy::secret && is_key_column(resource, field);
        (kept ? secret_keys : secrets).push_back(place);
        if (!kept) continue;
        column.settings.set("redact", false);
      }
      resource.columns.push_back(std::move(column));
    }
  }
  if (!secrets.empty()) draft.notes.push_back(fmt::format("Left out as secrets: {}.", first_few(secrets)));
  if (!secret_keys.empty())
    draft.notes.push_back(
        fmt::format("Named like secrets, but kept because they are keys: {}.", first_few(secret_keys)));
}

/// Any other table may hold every tenant's rows, so it gets a scope only through those.
void leave_scopes_to_database(Draft& draft, const DraftSession& session) {
  draft.session = session.session;
  draft.caller = session.caller;
  std::vector<std::string> unguarded;
  for (DraftResource& resource : draft.resources) {
    const RowSecurity& security = resource.table->row_security;
    if (security.binds && !security.is_open) resource.scope = "database";
    if (!security.binds) unguarded.push_back(resource.name);
  }
  const auto is_open = [](const DraftResource& resource) { return resource.table->row_security.is_open; };
  inherit_scopes(draft, is_open);
  for (DraftResource& resource : draft.resources) {
    if (is_open(resource)) resource.scope = "database";
  }
  draft.notes.emplace_back(
      "The database has row security, so each request runs as its caller. Review source.session: it must set what "
      "your application sets.");
  if (!unguarded.empty()) draft.notes.push_back(fmt::format("Row security does not guard: {}.", first_few(unguarded)));
}

}  // namespace

// YAML bounds a key at 1,024 characters as written, and reads `<<` as a merge.
bool is_spellable(const std::string& name) { return is_utf8(name) && name != "<<" && Json(name).dump().size() < 1000; }

bool is_matched(const DraftResource& resource, const Field& field) {
  return std::ranges::any_of(resource.relations, [&](const DraftRelation& relation) {
    return std::ranges::any_of(relation.match, [&](const auto& pair) { return pair.first == &field; });
  });
}

const Field* column_of(const CatalogTable& table, const std::string& name) {
  const Field* similar = nullptr;
  for (const Field& field : table.fields) {
    if (field.name.text() == name) return &field;
    if (!similar && same_ignoring_case(field.name.text(), name)) similar = &field;
  }
  return similar;
}

Result<Draft> draft_policy(const Catalog& catalog, const Options& options, const TakeSample& take_sample,
                           const SampleMatches& sample_matches) {
  Draft draft;
  draft.exposure = options.exposure;
  choose_tables(draft, catalog, options, take_sample);
  if (draft.resources.empty()) {
    draft.notes.insert(draft.notes.begin(), "There is no table or view to draft.");
    return Error{.failure = Failure::invalid_usage, .message = join(draft.notes, " ")};
  }
  name_resources(draft, options);
  if (options.samples) guess_keys(draft, sample_matches);
  draft_relations(draft, *catalog.engine);
  if (options.samples) draft_readings(draft, *catalog.engine, take_sample);
  draft_columns(draft);
  draft_soft_deletes(draft);
  if (options.session) {
    leave_scopes_to_database(draft, *options.session);
  } else if (options.has_own_tables) {
    for (DraftResource& resource : draft.resources) {
      if (resource.table->in_default_schema) resource.scope = "public";
    }
  } else if (draft.exposure != Exposure::everything) {
    guess_scopes(draft);
  }
  return draft;
}

}  // namespace querygate::draft
