#pragma once

#include "engine/connection.hpp"
#include "engine/url.hpp"
#include "lower/pass.hpp"
#include "sql/dialect.hpp"

namespace querygate {

/// All that the rest of the program knows of an engine. Its folder defines one of these, and `registry.cpp` lists it.
struct Engine {
  Capabilities capabilities;
  /// How its URLs usually start, for messages, and every scheme that it takes, in the form of `is_among`.
  std::string_view url_start;
  std::string_view schemes;
  /// Need not set `Source::engine`. A failure never repeats the URL, which may hold a password.
  Result<Source, std::string> (*read_url)(const Url& url);
  /// Its own lowering passes, which run after the common ones.
  std::span<const lowering::Pass> rewrites;
  /// `encoding` is the catalog's.
  std::unique_ptr<Dialect> (*dialect)(const std::string& encoding);
  /// Null if the build leaves out its driver.
  Result<std::unique_ptr<Connection>> (*connect)(const Source& source, const Deadline& deadline);
  /// Makes a new database from a script of ours, for `querygate demo`. Null unless the demo runs on this engine.
  Status (*create)(const Source& source, const std::string& script) = nullptr;
};

}  // namespace querygate

// The build defines this for the folder of an engine whose driver it leaves out.
// NOLINTBEGIN(cppcoreguidelines-macro-usage)
#ifdef QUERYGATE_WITHOUT_DRIVER
#define QG_IF_BUILT(driver) nullptr
#else
#define QG_IF_BUILT(driver) driver
#endif
// NOLINTEND(cppcoreguidelines-macro-usage)
