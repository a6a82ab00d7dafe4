#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "querygate/json.hpp"

namespace querygate::http {

/// A request that the transport could not read.
struct Unreadable {
  int status = 400;
  std::string_view code;
  std::string message;
};

struct Request {
  std::string method;
  std::string target;
  /// Names are in lower case. Repeated fields are joined by commas, so sending two credentials fails.
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
  bool secure = false;
  /// False for HTTP/1.0.
  bool takes_chunks = true;
  std::optional<Unreadable> fault;
  /// Stopped when the client goes away.
  std::stop_source stop;

  [[nodiscard]] std::optional<std::string> find_header(std::string_view name) const;
  /// Empty when absent.
  [[nodiscard]] std::string_view header(std::string_view name) const;
  [[nodiscard]] std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
  /// Every value that the query string gives the name, decoded.
  [[nodiscard]] std::vector<std::string> parameter(std::string_view name) const;
};

/// A long response goes out in parts. Only the first has a status and headers.
enum class Part : std::uint8_t { whole, first, next, last, broken_off };

struct Response {
  int status = 200;
  std::string body;
  std::string_view content_type = "application/json";
  std::vector<std::pair<std::string_view, std::string>> headers;
  /// For logs, metrics and limits; these are not sent.
  std::string_view error_code;
  std::size_t row_count = 0;
  Part part = Part::whole;
  /// Is let go once the part is sent or the connection has closed. Until then, only `broken_off` may follow.
  std::shared_ptr<void> receipt;

  /// `{error, message, errors}`, like the gate's own refusals. The code must be a literal.
  static Response refusal(int status, std::string_view code, std::string_view message);
  static Response of(const Error& error);

  Response&& with(std::string_view name, std::string value) && {
    headers.emplace_back(name, std::move(value));
    return std::move(*this);
  }
};

/// Called once for a request or for each part of its response, from any thread.
using Respond = std::function<void(Response)>;

int http_status(Failure failure);
/// The weight, from 0 to 1, that an `Accept` header gives to a media type.
double acceptance(std::string_view accept, std::string_view media_type);

}  // namespace querygate::http
