#include "engine/mysql/engine.hpp"

#include "value/text.hpp"

namespace querygate::mysql {
namespace {

/// The strictest that the options ask for. Empty leaves the choice to the driver.
std::string tls_mode(UrlParts& parts) {
  const std::string mode = bare(parts.take(" sslmode "));
  const std::string accepts = parts.take(" sslaccept ");
  const std::string used = lower(parts.take(" ssl usessl "));
  const bool required = lower(parts.take(" requiressl ")) == "true" || used == "true" || !accepts.empty();
  const bool verified = lower(parts.take(" verifyservercertificate sslverifyidentity sslcheckhostname ")) == "true";
  if (verified || accepts == "strict" || mode == "verifyfull" || mode == "verifyidentity") return "VERIFY_IDENTITY";
  if (mode == "verifyca") return "VERIFY_CA";
  if (mode == "trust" || mode == "require") return "REQUIRED";
  if (mode == "disable" || (mode.empty() && used == "false" && !required)) return "DISABLED";
  if (!mode.empty() || (!used.empty() && !required)) return mode.empty() ? used : mode;
  return required && !parts.has(" sslca ") ? "REQUIRED" : "";
}

Result<Source, std::string> read_url(const Url& url) {
  UrlParts parts = UrlParts::of(url.rest, url.of_jdbc);
  parts.take(transfer_options);
  parts.take(" connecttimeout ");
  const std::string zone = percent_decoded(parts.take(" servertimezone connectiontimezone timezone "));
  if (!zone.empty() && !is_among(" utc etc/utc gmt z +00:00 ", lower(zone))) {
    return std::string(
        "The URL has a serverTimezone or timezone other than UTC. Remove it, and give each datetime column "
        "that zone as stored_zone.");
  }
  parts.take_account();
  // To Prisma, `sslcert` is the authority's certificate.
  if (!parts.has(" sslkey sslca ")) parts.give("ssl-ca", parts.take(" sslcert serversslcert "));
  parts.give("ssl-ca", parts.take(" sslca "));
  parts.give("ssl-mode", tls_mode(parts));
  parts.give("socket", parts.take(" socket unixsocket localsocket "));
  if (const std::size_t no_host = parts.place.find("@/"); no_host != std::string::npos)
    parts.place.insert(no_host + 1, "localhost");
  return Source{.address = parts.url("mysql")};
}

}  // namespace

// Any of these URLs can reach either server. Reading the catalog tells which it is.
constexpr Engine engine{
    .capabilities = {.name = "MySQL",
                     .scheme = "mysql",
                     .system = "mysql",
                     .function_sql = function_sql,
                     .collations = Collations::must_match,
                     .has_percentiles = false,
                     .schemas_are_databases = true},
    .url_start = "mysql://",
    .schemes = " mysql mysql2 trilogy mysqlgis mysqlconnector ",
    .read_url = read_url,
    .rewrites = rewrites,
    .dialect = make_dialect,
    .connect = QG_IF_BUILT(connect),
};

constexpr Engine mariadb{
    .capabilities = {.name = "MariaDB",
                     .scheme = "mysql",
                     .system = "mariadb",
                     .function_sql = function_sql,
                     .collations = Collations::must_match,
                     .has_percentiles = false,
                     .derived_tables_read_outer = false,
                     .schemas_are_databases = true},
    .url_start = "mariadb://",
    .schemes = " mariadb ",
    .read_url = read_url,
    .rewrites = mariadb_rewrites,
    .dialect = make_mariadb_dialect,
    .connect = QG_IF_BUILT(connect),
};

}  // namespace querygate::mysql
