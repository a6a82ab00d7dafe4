#pragma once

#include <string>
#include <vector>

#include "querygate/error.hpp"

namespace querygate::trino {

/// What `trino://user:password@host:port/catalog/schema?options` says.
struct TrinoAddress {
  /// Such as `https://host:443`. Every request goes there, whatever a reply names.
  std::string origin;
  std::string user;
  std::string catalog;
  std::string schema;
  /// The value of the `Authorization` header, if there is one. It is sent over TLS only.
  std::string authorization;
  std::string ca_file;

  /// The error never repeats the URL.
  static Result<TrinoAddress, std::string> parse(const std::string& url);
};

}  // namespace querygate::trino
