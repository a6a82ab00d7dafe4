#include "http/request_context.hpp"

#include <algorithm>

#include "http/origin.hpp"

namespace querygate::http {

void add_usual_headers(const RequestContext& context, Response& response) {
  const auto add_if_absent = [&](std::string_view name, const char* value) {
    const auto is_it = [&](const auto& header) { return header.first == name; };
    if (std::ranges::none_of(response.headers, is_it)) response.headers.emplace_back(name, value);
  };
  add_if_absent("Cache-Control", "no-store");
  if (response.status == 429) add_if_absent("Retry-After", "60");
  if (response.status == 503) add_if_absent("Retry-After", "1");
  response.headers.emplace_back("Vary", "Authorization, X-API-Key, Origin");
  response.headers.emplace_back("X-Content-Type-Options", "nosniff");
  response.headers.emplace_back("X-Request-Id", context.options.request_id);
  if (context.passed_origin) add_cors_headers(context.request, response);
}

}  // namespace querygate::http
