#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "querygate/answer.hpp"
#include "querygate/caller.hpp"

namespace querygate {

/// Every request ends in exactly one of `rejected`, `executed` and `failed`. A request that only checks a plan ends
/// in `rejected` or `validated`, and one that only asks what there is to read in `rejected` or `described`.
/// An export also has an audit record before its first row, which is `started`.
enum class Stage : std::uint8_t { validated, rejected, executed, failed, described, started };

[[nodiscard]] std::string_view name(Stage stage);

/// What is known of a request so far. It is valid during the callback only; copy what you keep.
struct Event {
  Stage stage = Stage::validated;
  std::chrono::system_clock::time_point time;
  std::string request_id;
  std::string traceparent;
  Caller caller;
  std::string prompt;
  std::string tool;
  /// The plan as an object, or the start of its text if it could not be parsed.
  Json plan;
  /// Empty until the plan is accepted.
  Explanation statement;
  std::size_t row_count = 0;
  bool truncated = false;
  std::chrono::microseconds duration{};
  std::string policy_fingerprint;
  std::optional<Error> error;
  /// Set with `error`: the names in `plan` and `tool` that the policy declares. Any other may be a value.
  std::vector<std::string> declared_names;
  /// What a `described` request asked for.
  Json arguments;
  /// Set for an export: `csv`, `jsonl`, `xlsx`, or `rows` for batches.
  std::string export_format;

  /// One audit record. Without values, the plan and the error keep only their shape, and prompt, arguments and
  /// bindings are left out.
  [[nodiscard]] Json to_json(bool with_values = true) const;
};

/// Hooks run on the thread of the request, possibly on several at once. If one throws, the request fails.
struct Hooks {
  /// Sees the `validated` event before anything runs. Returning false vetoes the plan.
  std::function<bool(const Event&)> approve;
  /// Sees the final event before the reply is given.
  std::function<void(const Event&)> observe;
  /// Turns a text into a vector, in place of the endpoint that the policy gives for the named embedder.
  std::function<std::vector<float>(std::string_view embedder, std::string_view text)> embed;
  /// The file descriptor that gets the records of `audit: {file: "-"}`.
  int audit_stream = 1;
};

}  // namespace querygate
