#include "engine/trino/engine.hpp"

namespace querygate::trino {
namespace {

Result<Source, std::string> read_url(const Url& url) {
  UrlParts parts = UrlParts::of(url.rest, url.of_jdbc);
  parts.take_account();
  for (UrlParts::Option& option : parts.options) {
    if (is_among(" ssl accesstoken ", option.name)) option.key = option.name == "ssl" ? "ssl" : "token";
  }
  return Source{.address = parts.url("trino")};
}

}  // namespace

constexpr Engine engine{
    .capabilities = {.name = "Trino",
                     .scheme = "trino",
                     .system = "trino",
                     .function_sql = function_sql,
                     .has_recursion = false,
                     .left_joins_read_outer = false,
                     .sorts_distinct_by_outputs = true,
                     .has_fixed_decimals = true,
                     .uses_indexes = false,
                     .reads_json_as_text = false,
                     .has_read_only_sessions = false,
                     .limits_scanned_bytes = true,
                     .starts_slowly = true},
    .url_start = "trino://",
    .schemes = " trino ",
    .read_url = read_url,
    .dialect = make_dialect,
    .connect = QG_IF_BUILT(connect),
};

}  // namespace querygate::trino
