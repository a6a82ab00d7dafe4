#pragma once

#include "policy/policy.hpp"
#include "querygate/events.hpp"

// What an audit record keeps of a request when it may hold no value. An agent can put a value anywhere, so a text is
// kept only where it is known to be a word of the language or a name.
namespace querygate {

/// For `Event::declared_names`.
std::vector<std::string> declared_names_in(const Event& event, const Policy& policy);

class ValueFilter {
 public:
  explicit ValueFilter(const Event& event);

  [[nodiscard]] std::string tool() const;
  [[nodiscard]] Json plan() const { return shape(event_->plan, ""); }
  [[nodiscard]] Json error(const Error& error) const;

 private:
  void collect(const Json& part, std::string_view key);
  /// Takes each name that holds one of the words for an alias.
  void collect_names_with(const Json& part, std::string_view key, const std::vector<std::string>& words);
  [[nodiscard]] bool is_declared(std::string_view name) const;
  [[nodiscard]] Json shape(const Json& part, std::string_view key) const;
  [[nodiscard]] std::string shape_of_name(std::string_view path) const;
  [[nodiscard]] std::string shape_of_path(std::string_view path) const;
  [[nodiscard]] std::string without_quotations(const std::string& detail) const;

  const Event* event_;
  /// The binder took the plan, so each of its names is one.
  bool accepted_;
  /// In lower case.
  std::set<std::string> values_;
  /// The aliases that repeat a word of a value, each with what stands for it.
  std::map<std::string, std::string, std::less<>> aliases_;
};

}  // namespace querygate
