#include "engine/registry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/duckdb/engine.hpp"
#include "engine/mysql/engine.hpp"
#include "engine/postgres/engine.hpp"
#include "engine/sqlite/engine.hpp"
#include "engine/tenant_files.hpp"
#include "engine/trino/engine.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// This is the only place outside an engine's folder that names it.
constexpr std::array registered{&sqlite::engine, &postgres::engine, &mysql::engine,
                                &mysql::mariadb, &trino::engine,    &duckdb::engine};

/// A stray `@` means that a password was not escaped. A driver would take part of it for a host, and print that.
bool has_unescaped_password(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  const std::size_t at = url.find('@');
  return at != url.rfind('@') || (at != std::string_view::npos && url.find_first_of("/?#") < at);
}

}  // namespace

std::span<const Engine* const> engines() { return registered; }

const Engine& engine_of(const Capabilities& capabilities) {
  for (const Engine* engine : registered) {
    if (&engine->capabilities == &capabilities) return *engine;
  }
  throw std::logic_error("a source has no engine");
}

std::string url_starts() {
  std::vector<std::string_view> starts(registered.size() - 1);
  std::ranges::transform(std::span(registered).first(starts.size()), starts.begin(), &Engine::url_start);
  return fmt::format("{} or {}", join(starts, ", "), registered.back()->url_start);
}

Result<Source, std::string> source_from_url(std::string_view text, const std::string& directory) {
  const Url url = Url::of(text, directory);
  for (const Engine* engine : registered) {
    if (!is_among(engine->schemes, url.engine) || (!engine->capabilities.is_file && !url.rest.starts_with("//")))
      continue;
    auto source = engine->read_url(url);
    if (source) source->engine = &engine->capabilities;
    return source;
  }
  return fmt::format("A source URL starts with {}.", url_starts());
}

Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& deadline) {
  if (!source.engine->is_file && has_unescaped_password(source.address)) {
    return source_failure(
        "The URL has an @ out of place. In a password or an option, write @ / ? # as %40 %2F %3F %23.");
  }
  if (source.engine->is_file && source.per_caller) {
    Source file = source;
    file.address = tenant_file(source).string();
    file.per_caller.reset();
    return connect(file, deadline);
  }
  if (const Engine& engine = engine_of(*source.engine); engine.connect) return engine.connect(source, deadline);
  std::string option(source.engine->scheme);
  for (char& c : option) c = static_cast<char>(std::toupper(c));
  return Error{.failure = Failure::invalid_usage,
               .message = fmt::format("This build of querygate leaves out {}. Build it with -DQUERYGATE_{}=ON.",
                                      source.engine->name, option)};
}

}  // namespace querygate
