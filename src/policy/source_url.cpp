#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <span>

#include "policy/settings.hpp"
#include "value/closer.hpp"
#include "value/text.hpp"

// Takes a URL as Prisma, SQLAlchemy, Rails, Django or JDBC write it, and respells it for our own drivers. An option
// that is not known here is passed on, and the driver refuses it by name unless it is one of its own.
namespace querygate {
namespace {

/// Names stand between spaces, in lower case and without `_` and `-`.
bool is_among(std::string_view names, const std::string& name) {
  return !name.empty() && contains(names, ' ' + name + ' ');
}

constexpr std::string_view sqlite_schemes = " sqlite sqlite3 file spatialite ";
constexpr std::string_view postgres_schemes = " postgres postgresql pgsql psql postgis ";
constexpr std::string_view mysql_schemes = " mysql mariadb mysql2 trilogy mysqlgis mysqlconnector ";

/// These concern only the application's own pool, waits and caches.
constexpr std::string_view pool_options =
    " connectionlimit pooltimeout sockettimeout maxidleconnectionlifetime maxconnectionlifetime pgbouncer "
    "statementcachesize preparedstatementcachesize pool poolsize maxoverflow poolrecycle poolpreping checkouttimeout "
    "reapingfrequency idletimeout maxconnections minconnections preparedstatements advisorylocks reconnect "
    "autoreconnect "
    "timeout logintimeout readtimeout writetimeout connmaxage connhealthchecks atomicrequests autocommit "
    "preparethreshold tcpkeepalive cacheprepstmts prepstmtcachesize prepstmtcachesqllimit useserverprepstmts "
    "rewritebatchedstatements rewritebatchedinserts defaultrowfetchsize supa ";
/// These say how values travel to the application, and each session of ours settles that for itself.
constexpr std::string_view transfer_options =
    " charset encoding characterencoding useunicode collation connectioncollation parsetime zerodatetimebehavior "
    "stringtype allowpublickeyretrieval uselegacydatetimecode binaryprefix ";
constexpr std::string_view sqlite_options =
    " mode cache uri checksamethread busytimeout journalmode foreignkeys fk synchronous txlock pragma ";

struct Option {
  /// As written, with its escapes.
  std::string key;
  std::string value;
  /// The key in the form that `is_among` takes.
  std::string name;
};

std::string bare(std::string_view text) {
  std::string name = lower(text);
  std::erase_if(name, [](char c) { return c == '_' || c == '-'; });
  return name;
}

std::string percent_decoded(const std::string& text) {
  int size = 0;
  const std::unique_ptr<char, Closer<curl_free>> decoded(curl_easy_unescape(nullptr, text.c_str(), 0, &size));
  return decoded ? std::string(decoded.get(), static_cast<std::size_t>(size)) : text;
}

/// What follows a URL's scheme, taken apart.
struct Parts {
  std::string place;
  std::vector<Option> options;
  bool of_jdbc = false;

  static Parts of(std::string_view rest, bool of_jdbc) {
    const std::size_t mark = std::min(rest.find('?'), rest.size());
    Parts parts{.place = std::string(rest.substr(0, mark)), .of_jdbc = of_jdbc};
    for (const std::string_view option : split(rest.substr(std::min(mark + 1, rest.size())), '&')) {
      const std::string_view key = option.substr(0, option.find('='));
      std::string value;
      // JDBC has the account among the options, where an @ needs no escape.
      for (const char c : option.substr(std::min(key.size() + 1, option.size())))
        value += of_jdbc && c == '@' ? "%40" : std::string(1, c);
      if (!option.empty()) parts.options.push_back({std::string(key), value, bare(key)});
    }
    parts.take(pool_options);
    return parts;
  }

  [[nodiscard]] bool has(std::string_view names) const {
    return std::ranges::any_of(options, [&](const Option& option) { return is_among(names, option.name); });
  }

  /// Removes these options, and gives the value of the last.
  std::string take(std::string_view names) {
    std::string value;
    std::erase_if(options, [&](const Option& option) {
      if (is_among(names, option.name)) value = option.value;
      return is_among(names, option.name);
    });
    return value;
  }

  void give(const std::string& key, const std::string& value) {
    if (!value.empty()) options.push_back({key, value, bare(key)});
  }

  /// Moves JDBC's `user` and `password` before the host.
  void take_account() {
    if (contains(place, "@") || !has(" user ")) return;
    const std::string password = take(" password ");
    std::string account = take(" user ") + (password.empty() ? "" : ":");
    for (const char c : password) account += contains("/#?", {&c, 1}) ? fmt::format("%{:02X}", c) : std::string(1, c);
    place.insert(2, account + '@');
  }

  [[nodiscard]] std::string url(std::string_view scheme) const {
    std::string text = fmt::format("{}:{}", scheme, place);
    for (const Option& option : options)
      text += fmt::format("{}{}={}", &option == options.data() ? '?' : '&', option.key, option.value);
    return text;
  }
};

Source postgres_source(Parts parts) {
  Source source{.engine = EngineKind::postgres};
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
  if (ssl == "true") ssl = parts.of_jdbc ? "verify-full" : "require";
  if (mode.empty()) mode = ssl == "false" ? "disable" : ssl;
  if (parts.take(" sslaccept ") == "strict" && mode != "disable") mode = "verify-full";
  parts.give("sslmode", mode == "no-verify" ? "require" : mode);
  source.address = parts.url("postgresql");
  return source;
}

/// The strictest that the options ask for. Empty leaves the choice to the driver.
std::string mysql_tls_mode(Parts& parts) {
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

Result<Source, std::string> mysql_source(Parts parts) {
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
  parts.give("ssl-mode", mysql_tls_mode(parts));
  parts.give("socket", parts.take(" socket unixsocket localsocket "));
  if (const std::size_t no_host = parts.place.find("@/"); no_host != std::string::npos)
    parts.place.insert(no_host + 1, "localhost");
  return Source{.engine = EngineKind::mysql, .address = parts.url("mysql")};
}

Source trino_source(Parts parts) {
  parts.take_account();
  for (Option& option : parts.options) {
    if (is_among(" ssl accesstoken ", option.name)) option.key = option.name == "ssl" ? "ssl" : "token";
  }
  return {.engine = EngineKind::trino, .address = parts.url("trino")};
}

Result<Source, std::string> sqlite_source(std::string_view scheme, std::string_view rest,
                                          const std::string& directory) {
  const auto in_folder = [&](std::string_view path) { return (std::filesystem::path(directory) / path).string(); };
  const auto exists = [&](std::string_view path) {
    std::error_code unknown;
    return std::filesystem::exists(in_folder(path), unknown);
  };
  const bool has_slashes = rest.starts_with("//");
  if (has_slashes) rest.remove_prefix(2);
  // A file's own name may hold a question mark.
  Parts parts = exists(rest) ? Parts{std::string(rest)} : Parts::of(rest, false);
  parts.take(sqlite_options);
  if (!parts.options.empty()) return fmt::format("The URL has the unknown option {}.", quote(parts.options[0].key));
  std::string path = scheme == "file" ? percent_decoded(parts.place) : parts.place;
  // After three slashes, SQLAlchemy and Django mean a relative path, and others an absolute one.
  if (has_slashes && scheme.starts_with("sqlite") && scheme != "sqlite3" && path.starts_with('/') &&
      !path.starts_with("//")) {
    const bool is_relative = scheme != "sqlite" || exists(path.substr(1));
    std::error_code unknown;
    if (scheme == "sqlite" && is_relative && exists(path) &&
        !std::filesystem::equivalent(path, in_folder(path.substr(1)), unknown)) {
      return fmt::format("Both {0} and {1} exist. Write sqlite:{0} or sqlite:{1}.", path, path.substr(1));
    }
    if (is_relative) path.erase(0, 1);
  }
  if (path.empty()) return std::string("A SQLite URL needs a file: sqlite:app.db");
  return Source{.engine = EngineKind::sqlite, .address = in_folder(path)};
}

}  // namespace

Result<Source, std::string> Source::from_url(std::string_view url, const std::string& directory) {
  const bool of_jdbc = url.starts_with("jdbc:");
  if (of_jdbc) url.remove_prefix(std::string_view("jdbc:").size());
  const std::size_t colon = url.find(':');
  const std::string scheme = colon == std::string_view::npos ? "" : lower(url.substr(0, colon));
  const std::string_view rest = url.substr(colon + 1);
  // SQLAlchemy names its driver after a plus sign.
  const std::string engine = bare(scheme.substr(0, scheme.find('+')));
  if (is_among(sqlite_schemes, engine)) return sqlite_source(scheme, rest, directory);
  if (rest.starts_with("//")) {
    if (is_among(postgres_schemes, engine)) return postgres_source(Parts::of(rest, of_jdbc));
    if (is_among(mysql_schemes, engine)) return mysql_source(Parts::of(rest, of_jdbc));
    if (engine == "trino") return trino_source(Parts::of(rest, of_jdbc));
  }
  // The URL may hold a password, so the message does not repeat it.
  return std::string("A source URL starts with sqlite:, postgres://, mysql://, mariadb:// or trino://.");
}

}  // namespace querygate
