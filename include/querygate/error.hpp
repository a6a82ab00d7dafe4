#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace querygate {

class Json;

/// A place in a text file, counted from 1. Line 0 means that there is no file behind the value.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  /// 0 for the file that was named; from 1, one that it includes.
  std::uint32_t file = 0;
};

/// One mistake in a plan or a policy. Codes and paths are stable; the wording of `message` is not.
struct Issue {
  std::string path;
  std::string code;
  std::string message;
  std::string did_you_mean;
  Position position;
  /// Set where the mistake is in a file that the policy includes.
  std::string file;
  /// Set where a policy does not fit its database, so that a change to either may be the cause.
  bool of_schema = false;

  [[nodiscard]] Json to_json() const;
};

enum class Failure : std::uint8_t {
  invalid_query_plan,
  unknown_resource,
  unknown_tool,
  too_costly,
  not_approved,
  caller_incomplete,
  rate_limited,
  timeout,
  cancelled,
  unavailable,
  invalid_policy,
  invalid_usage,
};

[[nodiscard]] std::string_view name(Failure failure);

struct Error {
  Failure failure = Failure::unavailable;
  /// Safe to show to an agent, like `issues`.
  std::string message;
  std::vector<Issue> issues;
  /// The cause, for the operator only: it may hold table names and a driver's words, though never a password.
  std::string detail;
  std::string request_id;

  /// What an agent may see: `{error, message, errors, request_id}`.
  [[nodiscard]] Json to_json() const;
  /// Everything, as lines of text for the operator.
  [[nodiscard]] std::string describe() const;
};

/// A value, or the reason there is none. Reading the side that is absent throws `std::bad_variant_access`.
template <typename T, typename E = Error>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(E error) : state_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &std::get<0>(state_); }
  const T* operator->() const { return &std::get<0>(state_); }
  [[nodiscard]] E& error() { return std::get<1>(state_); }
  [[nodiscard]] const E& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, E> state_;
};

struct Done {};
using Status = Result<Done>;

}  // namespace querygate
