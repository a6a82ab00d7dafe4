#include "engine/postgres/engine.hpp"

#include "value/text.hpp"

namespace querygate::postgres {
namespace {

Result<Source, std::string> read_url(const Url& url) {
  UrlParts parts = UrlParts::of(url.rest, url.of_jdbc);
  Source source;
  const bool of_prisma = parts.has(" schema sslaccept ");
  const std::string schemas = percent_decoded(parts.take(" schema currentschema searchpath schemasearchpath "));
  for (const std::string_view schema : split(schemas, ',')) {
    if (!trim(schema).empty()) source.schemas.emplace_back(trim(schema));
  }
  parts.take(transfer_options);
  parts.give("application_name", parts.take(" applicationname "));
  parts.give("connect_timeout", parts.take(" connecttimeout "));
  // To Prisma, `sslcert` is the authority's certificate.
  if (of_prisma && !parts.has(" sslkey ")) parts.give("sslrootcert", parts.take(" sslcert "));
  std::string mode = parts.take(" sslmode ");
  std::string ssl = lower(parts.take(" ssl "));
  if (ssl == "true") ssl = url.of_jdbc ? "verify-full" : "require";
  if (mode.empty()) mode = ssl == "false" ? "disable" : ssl;
  if (parts.take(" sslaccept ") == "strict" && mode != "disable") mode = "verify-full";
  parts.give("sslmode", mode == "no-verify" ? "require" : mode);
  source.address = parts.url("postgresql");
  return source;
}

}  // namespace

constexpr Engine engine{
    .capabilities = {.name = "PostgreSQL",
                     .scheme = "postgres",
                     .system = "postgresql",
                     .function_sql = function_sql,
                     .collations = Collations::default_gives_way,
                     .sorts_distinct_by_outputs = true,
                     .has_approximate_search = true,
                     .needs_schema = true,
                     .has_row_security = true,
                     .has_other_databases = true},
    .url_start = "postgres://",
    .schemes = " postgres postgresql pgsql psql postgis ",
    .read_url = read_url,
    .dialect = make_dialect,
    .connect = QG_IF_BUILT(connect),
};

}  // namespace querygate::postgres
