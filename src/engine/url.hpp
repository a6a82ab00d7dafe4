#pragma once

#include <string>
#include <vector>
#include "value/text.hpp"

// A source's URL may be written as Prisma, SQLAlchemy, Rails, Django or JDBC write it. Each engine uses these to
// respell it for its own driver. An option that it does not know is passed on, and the driver refuses it by name.
namespace querygate {

/// `names` stand between spaces, in the form that `bare` gives.
bool is_among(std::string_view names, const std::string& name);
/// In lower case, and without `_` and `-`.
std::string bare(std::string_view text);

/// These say how values travel to the application, and each session of ours settles that for itself.
inline constexpr std::string_view transfer_options =
    " charset encoding characterencoding useunicode collation connectioncollation parsetime zerodatetimebehavior "
    "stringtype allowpublickeyretrieval uselegacydatetimecode binaryprefix ";

struct Url {
  /// In lower case. `engine` is its bare form without a driver's name, which SQLAlchemy puts after a plus sign.
  std::string scheme;
  std::string engine;
  /// What follows the colon.
  std::string_view rest;
  bool of_jdbc = false;
  /// Where relative paths start.
  std::string directory;

  static Url of(std::string_view text, const std::string& directory);
};

/// What follows a URL's scheme, taken apart. Options are named in the form of `is_among`.
struct UrlParts {
  struct Option {
    /// As written, with its escapes.
    std::string key;
    std::string value;
    std::string name;
  };
  std::string place;
  std::vector<Option> options;

  /// Drops the options that concern only the application's own pool, waits and caches.
  static UrlParts of(std::string_view rest, bool of_jdbc);
  [[nodiscard]] bool has(std::string_view names) const;
  /// Removes these options, and gives the value of the last.
  std::string take(std::string_view names);
  void give(const std::string& key, const std::string& value);
  /// Moves JDBC's `user` and `password` before the host.
  void take_account();
  [[nodiscard]] std::string url(std::string_view scheme) const;
};

}  // namespace querygate
