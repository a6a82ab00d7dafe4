#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <vector>

#include "querygate/error.hpp"

namespace querygate {

/// An outgoing HTTP request to an address that the operator configured. Redirects are not followed.
struct Fetch {
  std::string method = "GET";
  std::string url;
  /// Whole lines, such as `Accept: application/json`. One that holds a line break fails the request.
  std::vector<std::string> headers;
  std::string body;
  std::chrono::milliseconds timeout{10'000};
  std::size_t max_bytes = std::size_t{16} << 20U;
  /// Ignores any proxy that the environment names.
  bool direct = false;
  /// Trusted in place of the system's authorities.
  std::string ca_file;
  std::stop_token stop;
};

struct Fetched {
  long status = 0;
  std::string body;
  std::chrono::seconds retry_after{0};
};

/// A reply with any HTTP status counts as success. The error says why none came, and never holds the URL.
Result<Fetched, std::string> fetch(const Fetch& request);

}  // namespace querygate
