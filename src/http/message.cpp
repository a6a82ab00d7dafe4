#include "http/message.hpp"

#include <algorithm>
#include <charconv>

#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::http {

std::optional<std::string> Request::find_header(std::string_view name) const {
  const auto found = std::ranges::find_if(headers, [&](const auto& field) { return field.first == name; });
  return found == headers.end() ? std::nullopt : std::optional(found->second);
}

std::string_view Request::header(std::string_view name) const {
  const auto found = std::ranges::find_if(headers, [&](const auto& field) { return field.first == name; });
  return found == headers.end() ? std::string_view() : found->second;
}

std::vector<std::string> Request::parameter(std::string_view name) const {
  std::vector<std::string> values;
  if (path().size() == target.size()) return values;
  for (const std::string_view pair : split(std::string_view(target).substr(path().size() + 1), '&')) {
    const std::string_view key = pair.substr(0, pair.find('='));
    if (key == name) values.push_back(percent_decoded(pair.substr(std::min(key.size() + 1, pair.size()))));
  }
  return values;
}

Response Response::refusal(int status, std::string_view code, std::string_view message) {
  const Issue issue{.code = std::string(code), .message = std::string(message)};
  const Json body = Json::object({{"error", code}, {"message", message}, {"errors", Json::array({issue.to_json()})}});
  return {.status = status, .body = body.dump(), .error_code = code};
}

Response Response::of(const Error& error) {
  return {.status = http_status(error.failure), .body = error.to_json().dump(), .error_code = name(error.failure)};
}

int http_status(Failure failure) {
  switch (failure) {
    case Failure::invalid_query_plan:
    case Failure::too_costly:
      return 422;
    case Failure::unknown_resource:
    case Failure::unknown_tool:
      return 404;
    case Failure::not_approved:
    case Failure::caller_incomplete:
      return 403;
    case Failure::rate_limited:
      return 429;
    case Failure::timeout:
      return 504;
    case Failure::cancelled:
      return 499;
    case Failure::unavailable:
      return 503;
    case Failure::invalid_usage:
      return 400;
    case Failure::invalid_policy:
      break;
  }
  return 500;
}

double acceptance(std::string_view accept, std::string_view media_type) {
  const std::string family = std::string(media_type.substr(0, media_type.find('/'))) + "/*";
  for (const std::string_view wanted : {media_type, std::string_view(family), std::string_view("*/*")}) {
    for (const std::string_view range : split(accept, ',')) {
      if (!same_ignoring_case(trim(range.substr(0, range.find(';'))), wanted)) continue;
      for (const std::string_view option : split(range, ';')) {
        if (lower(trim(option)).starts_with("q=")) return parse_real(trim(option).substr(2)).value_or(0);
      }
      return 1;
    }
  }
  return 0;
}

}  // namespace querygate::http
