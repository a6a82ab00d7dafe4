#include "querygate/error.hpp"

#include <fmt/core.h>

#include <array>

#include "querygate/json.hpp"
#include "value/text.hpp"

namespace querygate {

std::string_view name(Failure failure) {
  constexpr std::array names{"invalid_query_plan", "unknown_resource",  "unknown_tool",   "too_costly",
                             "not_approved",       "caller_incomplete", "rate_limited",   "timeout",
                             "cancelled",          "unavailable",       "invalid_policy", "invalid_usage"};
  return names.at(static_cast<std::size_t>(failure));
}

Json Issue::to_json() const {
  Json json = Json::object({{"path", path}, {"code", code}, {"message", message}});
  if (!did_you_mean.empty()) json.set("did_you_mean", did_you_mean);
  if (!file.empty()) json.set("file", file);
  if (position.line != 0) json.set("line", position.line).set("column", position.column);
  return json;
}

Json Error::to_json() const {
  Json errors = Json::array();
  for (const Issue& issue : issues) errors.push(issue.to_json());
  if (issues.empty()) errors.push(Issue{.code = std::string(name(failure)), .message = message}.to_json());
  Json json = Json::object({{"error", name(failure)}, {"message", message}});
  json.set("errors", std::move(errors));
  // A refusal depends on plan and view alone, so it carries nothing that differs between runs.
  if (!request_id.empty() && !detail.empty()) json.set("request_id", request_id);
  return json;
}

std::string Error::describe() const {
  std::string out = message;
  if (!detail.empty()) out += "\n  " + printable(detail);
  for (const Issue& issue : issues) {
    out += "\n  ";
    if (!issue.file.empty()) out += printable(issue.file) + ", ";
    if (issue.position.line != 0)
      out += fmt::format("line {}, column {}: ", issue.position.line, issue.position.column);
    if (!issue.path.empty()) out += printable(issue.path) + ": ";
    out += printable(issue.message);
    if (!issue.did_you_mean.empty()) out += fmt::format(" Did you mean \"{}\"?", printable(issue.did_you_mean));
  }
  return out;
}

}  // namespace querygate
