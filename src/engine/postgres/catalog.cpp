#include "engine/postgres/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/catalog_rows.hpp"
#include "engine/postgres/engine.hpp"
#include "engine/postgres/row_security.hpp"
#include "value/number.hpp"

namespace querygate::postgres {
namespace {

/// $1 is a JSON list of names, or an empty one for all. A partition is wanted only by name.
constexpr std::string_view readable_tables = R"(
  WITH readable AS (
    SELECT c.oid, n.nspname, c.relname, c.relkind, c.relhassubclass, c.relispartition, c.relrowsecurity,
           ($1::jsonb = '[]' AND NOT c.relispartition)
             OR lower(c.relname::text COLLATE "C") IN (SELECT lower(jsonb_array_elements_text($1::jsonb) COLLATE "C")) AS wanted
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'
      AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT'))";

/// No index of pg_class starts with the schema. This finds one schema's tables without reading those of all the others.
constexpr std::string_view in_one_schema = R"(
      AND c.oid = ANY (ARRAY(SELECT objid FROM pg_catalog.pg_depend
        WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_namespace'::regclass
          AND refobjid = (SELECT oid FROM pg_catalog.pg_namespace WHERE nspname = CAST($2::text AS name)))))";

/// The last names are those of the schemas that Supabase and other hosts keep for themselves.
constexpr const char* tenant_schemas = R"(
  SELECT 1 FROM pg_catalog.pg_namespace n WHERE nspname = CAST($1::text AS name) AND nspname <> ALL (current_schemas(true))
    AND NOT EXISTS (SELECT FROM pg_catalog.pg_extension WHERE extnamespace = n.oid)
    AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend WHERE classid = 'pg_namespace'::regclass AND objid = n.oid AND deptype = 'e')
    AND nspname <> ALL ('{public,auth,storage,realtime,vault,extensions,graphql,graphql_public,pgbouncer}')
    AND nspname !~ '^(supabase_|hdb_|_timescaledb_)')";

constexpr const char* tenant_databases = R"(
  SELECT 1 FROM pg_catalog.pg_database WHERE datname::text = $1::text COLLATE "C" AND datallowconn AND NOT datistemplate
    AND datname <> 'postgres')";

constexpr std::string_view postgres_tables = R"(
  SELECT oid, nspname, relname, pg_table_is_visible(oid), relkind IN ('v', 'm'), obj_description(oid, 'pg_class'),
         EXISTS (SELECT FROM pg_catalog.pg_depend WHERE classid = 'pg_class'::regclass AND objid = readable.oid AND deptype = 'e'),
         relrowsecurity
  FROM readable WHERE wanted OR NOT relispartition ORDER BY nspname, relname)";

/// A domain counts as the type beneath it. A foreign table's NOT NULL is not enforced.
constexpr std::string_view postgres_columns = R"(
  SELECT r.oid, a.attname, t.typname, t.typcategory, coalesce(d.typmod, a.atttypmod), a.attnotnull AND r.relkind <> 'f',
         s.description,
         CASE WHEN t.typtype = 'e' THEN (SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_catalog.pg_enum WHERE enumtypid = t.oid) END,
         (SELECT nspname FROM pg_catalog.pg_namespace WHERE oid = t.typnamespace AND has_schema_privilege(oid, 'USAGE')),
         d.oid IS NOT NULL,
         (SELECT collname FROM pg_catalog.pg_collation WHERE oid = a.attcollation AND collname <> 'default'),
         (SELECT collname FROM pg_catalog.pg_collation WHERE oid = a.attcollation AND collisdeterministic
            AND collnamespace = 'pg_catalog'::regnamespace AND t.oid IN ('text'::regtype, 'varchar'::regtype)),
         CASE WHEN t.typcategory = 'S' THEN EXISTS (
           SELECT FROM pg_catalog.pg_index i, unnest(i.indkey::int2[], i.indclass::oid[]) k(attnum, class)
           WHERE i.indrelid = r.oid AND k.attnum = a.attnum AND i.indisvalid
             AND (SELECT opcname IN ('gin_trgm_ops', 'gist_trgm_ops') FROM pg_catalog.pg_opclass WHERE oid = k.class)) END
  FROM readable r
  JOIN pg_catalog.pg_attribute a ON a.attrelid = r.oid AND a.attnum > 0 AND NOT a.attisdropped
  LEFT JOIN LATERAL (WITH RECURSIVE domains(oid, base, typmod, depth) AS (
      SELECT oid, typbasetype, typtypmod, 0 FROM pg_catalog.pg_type WHERE oid = a.atttypid AND typtype = 'd'
      UNION ALL SELECT d.oid, t.typbasetype, t.typtypmod, depth + 1 FROM domains d JOIN pg_catalog.pg_type t ON t.oid = d.base AND t.typtype = 'd')
    SELECT * FROM domains ORDER BY depth DESC LIMIT 1) d ON true
  JOIN pg_catalog.pg_type t ON t.oid = coalesce(d.base, a.atttypid)
  LEFT JOIN pg_catalog.pg_description s ON s.objoid = r.oid AND s.classoid = 'pg_class'::regclass AND s.objsubid = a.attnum
  WHERE r.wanted AND has_column_privilege(r.oid, a.attnum, 'SELECT') ORDER BY r.oid, a.attnum)";

/// An index says nothing of the rows that a table inherits.
constexpr std::string_view postgres_keys = R"(
  SELECT r.oid, i.indisprimary,
         (SELECT json_agg(a.attname ORDER BY k.n) FROM unnest(i.indkey::int2[]) WITH ORDINALITY k(attnum, n)
          JOIN pg_catalog.pg_attribute a ON a.attrelid = r.oid AND a.attnum = k.attnum WHERE k.n <= i.indnkeyatts)
  FROM readable r JOIN pg_catalog.pg_index i ON i.indrelid = r.oid
  WHERE r.wanted AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
    AND NOT (r.relkind = 'r' AND r.relhassubclass) ORDER BY i.indexrelid)";

constexpr std::string_view postgres_links = R"(
  SELECT r.oid, n.nspname, t.relname,
         (SELECT json_agg(a.attname ORDER BY k.n) FROM unnest(c.conkey) WITH ORDINALITY k(attnum, n)
          JOIN pg_catalog.pg_attribute a ON a.attrelid = r.oid AND a.attnum = k.attnum),
         (SELECT json_agg(a.attname ORDER BY k.n) FROM unnest(c.confkey) WITH ORDINALITY k(attnum, n)
          JOIN pg_catalog.pg_attribute a ON a.attrelid = t.oid AND a.attnum = k.attnum)
  FROM readable r JOIN pg_catalog.pg_constraint c ON c.conrelid = r.oid AND c.contype = 'f' AND c.conparentid = 0
  JOIN pg_catalog.pg_class t ON t.oid = c.confrelid JOIN pg_catalog.pg_namespace n ON n.oid = t.relnamespace
  WHERE r.wanted AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(t.oid, 'SELECT') ORDER BY c.oid)";

struct PostgresType {
  std::string_view name;
  Type type;
  Native native;
  int digits = 309;
  Notation notation = Notation::none;
};

constexpr auto postgres_types = std::to_array<PostgresType>({
    {"int2", Type::integer, Native::integer, 5},
    {"int4", Type::integer, Native::integer, 10},
    {"int8", Type::integer, Native::integer, 19},
    {"numeric", Type::number, Native::decimal},
    {"float4", Type::number, Native::real4},
    {"float8", Type::number, Native::real8},
    {"money", Type::number, Native::money, 19},
    {"bool", Type::boolean, Native::boolean},
    {"text", Type::string, Native::text},
    {"varchar", Type::string, Native::text},
    {"citext", Type::string, Native::text},
    {"bpchar", Type::string, Native::padded_text},
    {"date", Type::date, Native::date},
    {"timestamp", Type::datetime, Native::timestamp},
    {"timestamptz", Type::datetime, Native::timestamptz},
    {"time", Type::time, Native::time},
    {"interval", Type::interval, Native::interval, 19},
    {"uuid", Type::uuid, Native::uuid},
    {"json", Type::json, Native::json},
    {"jsonb", Type::json, Native::json},
    {"bytea", Type::binary, Native::binary},
    {"inet", Type::string, Native::unknown, 309, Notation::ip_address},
    {"cidr", Type::string, Native::unknown, 309, Notation::ip_network},
    {"macaddr", Type::string, Native::unknown, 309, Notation::mac_address},
    {"macaddr8", Type::string, Native::unknown, 309, Notation::mac_address},
    {"vector", Type::vector, Native::vector},
    {"halfvec", Type::vector, Native::vector},
});

std::vector<std::string> names_in_json(const std::string& list) {
  std::vector<std::string> names;
  if (const auto parsed = Json::parse(list)) {
    for (const Json& name : parsed->items()) names.push_back(name.text());
  }
  return names;
}

Field postgres_field(const TextRow& row) {
  PostgresType found{"", Type::string, Native::unknown};
  if (const auto* known = std::ranges::find(postgres_types, row[2], &PostgresType::name); known != postgres_types.end())
    found = *known;
  if (row[3] == "A") found = {"", Type::json, Native::array};
  if (row[3] == "E") found = {"", Type::string, Native::member};
  // The modifier of numeric(p, s) is 4 more than p in its high half and s, a signed 11 bits, in its low half.
  if (const std::int64_t modifier = parse_integer(row[4]).value_or(-1) - 4;
      found.native == Native::decimal && modifier >= 0) {
    found.digits = std::max(1, static_cast<int>((modifier >> 16) - (((modifier & 0x7ff) ^ 1024) - 1024)));
  }
  // An enum's operators are built in, but the one beneath a domain must be named to reach them.
  const bool is_wrapped_enum = found.native == Native::member && row[9] == "1";
  const bool lacks_operators = row[8].empty() && (is_wrapped_enum || row[2] == "citext" || found.type == Type::vector);
  if (lacks_operators && found.type == Type::vector) found.native = Native::text;
  return {.name = Identifier::from_catalog(row[1]),
          .type = found.type,
          .native = found.native,
          .nullable = row[5] != "1",
          .digits = found.digits,
          .members = row[7].empty() ? std::vector<std::string>() : names_in_json(row[7]),
          .collation = row[10],
          .comment = row[6],
          .holds_parsed_json = row[2] == "jsonb" || found.native == Native::array,
          .has_voids = found.type == Type::number && found.native != Native::money,
          .width = row[2] == "bpchar" || row[2] == "varchar"
                       ? std::max<std::int64_t>(parse_integer(row[4]).value_or(0) - 4, 0)
                       : 0,
          .notation = found.notation,
          .exact_collation = Identifier::from_catalog(row[11]),
          .has_trigram_index = row[12] == "1",
          .enum_schema = Identifier::from_catalog(row[8]),
          .enum_name = Identifier::from_catalog(is_wrapped_enum && !lacks_operators ? row[2] : ""),
          .lacks_operators = lacks_operators};
}

Statement about_tables(std::string_view query, const std::vector<std::string>& tables, const std::string& schema) {
  Statement statement{fmt::format("{}{}){}", readable_tables, schema.empty() ? "" : in_one_schema, query),
                      {Json::list(tables).dump()}};
  if (!schema.empty()) statement.bindings.emplace_back(schema);
  return statement;
}

Result<bool> gives_a_row(Connection& connection, const Statement& statement) {
  bool found = false;
  const Status asked = for_each_row(connection, statement, [&](TextRow&) { found = true; });
  return asked ? Result<bool>(found) : asked.error();
}

}  // namespace

Result<bool> may_be_tenants_schema(Connection& connection, const std::string& name) {
  return gives_a_row(connection, {tenant_schemas, {name}});
}

Result<bool> may_be_tenants_database(Connection& connection, const std::string& name) {
  return gives_a_row(connection, {tenant_databases, {name}});
}

Result<Catalog> read_postgres_catalog(Connection& connection, const Session& session,
                                      const std::vector<std::string>& tables, const std::string& schema) {
  Catalog catalog{.engine = &engine.capabilities};
  std::map<std::string, std::size_t> by_oid;
  Status status = for_each_row(connection, about_tables(postgres_tables, tables, schema), [&](TextRow& row) {
    by_oid[row[0]] = catalog.tables.size();
    catalog.tables.push_back(
        {Identifier::from_catalog(row[1]), Identifier::from_catalog(row[2]), row[3] == "1", row[4] == "1", row[5]});
    catalog.tables.back().of_extension = row[6] == "1";
    catalog.tables.back().row_security.enabled = row[7] == "1";
  });
  const auto add = [&](std::string_view query, const std::function<void(CatalogTable&, TextRow&)>& to_table) {
    if (!status) return;
    status = for_each_row(connection, about_tables(query, tables, schema), [&](TextRow& row) {
      if (const auto found = by_oid.find(row[0]); found != by_oid.end()) to_table(catalog.tables[found->second], row);
    });
  };
  add(postgres_columns, [](CatalogTable& table, TextRow& row) { table.fields.push_back(postgres_field(row)); });
  add(postgres_keys, [](CatalogTable& table, TextRow& row) {
    (row[1] == "1" ? table.primary_key : table.unique_keys.emplace_back()) = names_in_json(row[2]);
  });
  add(postgres_links, [](CatalogTable& table, TextRow& row) {
    table.foreign_keys.push_back({names_in_json(row[3]), row[1], row[2], names_in_json(row[4])});
  });
  std::map<std::string, CatalogTable*> with_columns;
  for (const auto& [oid, index] : by_oid) {
    if (!catalog.tables[index].fields.empty()) with_columns.emplace(oid, &catalog.tables[index]);
  }
  if (status) status = read_row_security(connection, session, with_columns);
  if (!status) return status.error();
  drop_unreadable_keys(catalog);
  return catalog;
}

Result<std::optional<Indexes>> postgres_indexes(Connection& connection, const CatalogTable& table, std::int64_t rows) {
  const std::string name = quoted_name(table.schema.text(), '"') + '.' + quoted_name(table.name.text(), '"');
  return read_indexes(
      connection,
      {"SELECT 1 FROM pg_catalog.pg_class WHERE oid = $1::text::regclass AND relkind IN ('r', 'p', 'm') AND reltuples "
       ">= $2::bigint",
       {name, rows}},
      {R"(SELECT i.indexrelid, a.attname FROM pg_catalog.pg_index i CROSS JOIN unnest(i.indkey::int2[]) WITH ORDINALITY k(attnum, n)
          LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = k.attnum
          WHERE i.indrelid = $1::text::regclass AND i.indisvalid AND k.n <= i.indnkeyatts ORDER BY 1, k.n)",
       {name}});
}

Result<WriteAccess> postgres_write_access(Connection& connection, const Session& session,
                                          const std::vector<const CatalogTable*>& tables) {
  // The policies of row security are written for that role, so no other could take its place.
  if (!session.role.empty()) return WriteAccess{};
  const auto can_write = gives_a_row(connection, about_tables(R"(
      SELECT 1 FROM readable WHERE has_any_column_privilege(oid, 'INSERT, UPDATE') OR has_table_privilege(oid, 'DELETE, TRUNCATE') LIMIT 1)",
                                                              {}, {}));
  if (!can_write) return can_write.error();
  WriteAccess access{*can_write, "CREATE ROLE querygate_reader LOGIN PASSWORD 'choose one';\n"};
  std::set<std::string> schemas;
  for (const CatalogTable* table : tables) {
    const std::string schema = quoted_name(table->schema.text(), '"');
    if (schemas.insert(schema).second)
      access.read_only_grants += fmt::format("GRANT USAGE ON SCHEMA {} TO querygate_reader;\n", schema);
    access.read_only_grants +=
        fmt::format("GRANT SELECT ON {}.{} TO querygate_reader;\n", schema, quoted_name(table->name.text(), '"'));
    if (table->row_security.enabled && !table->row_security.binds) {
      access.read_only_grants +=
          fmt::format("CREATE POLICY querygate_reads ON {}.{} FOR SELECT TO querygate_reader USING (true);\n", schema,
                      quoted_name(table->name.text(), '"'));
    }
  }
  const Status listed = for_each_row(connection, {std::string(schemas_with_operators)}, [&](TextRow& row) {
    if (const std::string schema = quoted_name(row[0], '"'); schemas.insert(schema).second)
      access.read_only_grants += fmt::format("GRANT USAGE ON SCHEMA {} TO querygate_reader;\n", schema);
  });
  if (!listed) return listed.error();
  return access;
}

}  // namespace querygate::postgres
