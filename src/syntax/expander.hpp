#pragma once

#include "querygate/json.hpp"
#include "syntax/path_map.hpp"

// Rewrites a plan's short forms as long ones, in place. The parser, the limits, the audit file and cursors then deal
// with the long form alone. A part's position decides how it is read, and the policy never does. A part that fits no
// form is left as it is, for the parser to refuse.
namespace querygate::syntax {

/// A key, an index, or no step at all.
struct PathStep {
  PathStep() = default;
  PathStep(const char* key) : key(key) {}
  PathStep(std::string_view key) : key(key) {}
  PathStep(std::size_t index) : index(index) {}
  bool operator==(const PathStep&) const = default;

  std::string_view key;
  std::optional<std::size_t> index;
};

/// Where a part is in the long form, and where it was as sent. It points at its parent, which must outlive it.
struct Trail {
  const Trail* parent = nullptr;
  PathStep in_long_form;
  PathStep as_sent;
  int depth = 0;
  /// The two paths differ.
  bool moved = false;

  [[nodiscard]] Trail then(PathStep in_both) const { return then(in_both, in_both); }
  [[nodiscard]] Trail then(PathStep to, PathStep from) const {
    return {this, to, from, depth + (to == PathStep() ? 0 : 1), moved || to != from};
  }
  [[nodiscard]] std::string path(PathStep Trail::* which) const;
};

/// The index of an item in a short form.
constexpr std::size_t item(std::size_t index) { return index; }

class Expander {
 public:
  explicit Expander(PathMap& paths) : paths_(&paths) {}

  /// A plan, or any other object of the language.
  void object(Json& json, const Trail& at);
  void term(Json& json, const Trail& at);
  /// It stopped early, at a plan too large or too deep to be accepted.
  [[nodiscard]] bool gave_up() const { return gave_up_; }

 private:
  using Part = void (Expander::*)(Json& json, const Trail& at);

  // expand.cpp
  /// Parses a part that was sent as JSON text. False once the plan is too large.
  bool enter(Json& json, const Trail& at);
  /// The part at `at` was a short form, so the long form's keys have no place of their own in it.
  void replaced(const Trail& at) { note(at, false); }
  void note(const Trail& at, bool keeps_keys = true);
  void members(Json& json, const Trail& at);
  void member(std::string_view key, Json& value, const Trail& at);
  void list(Json& json, const Trail& at, Part each);
  void steps(Json& json, const Trail& at);
  void combination(Json& json, const Trail& at);
  /// `{"plan": plan}`, where `at` is the place of that object and `from` the step to the plan as it was sent.
  Json holding(Json plan, const Trail& at, PathStep from = {});

  // expand_term.cpp
  void call(Json& json, const Trail& at);
  Json arguments(std::string_view function, Json::Array items, const Trail& at);
  Json arithmetic(std::string_view function, Json::Array& items, std::size_t last, const Trail& at);
  Json cases(Json::Array items, const Trail& at);
  void sort_key(Json& json, const Trail& at);

  // expand_condition.cpp
  void condition(Json& json, const Trail& at);
  void comparison(Json& json, std::string op, const Trail& at);
  void group(Json& json, std::string_view connective, std::size_t first, const Trail& at);

  PathMap* paths_;
  std::size_t parts_ = 0;
  bool gave_up_ = false;
  /// The conditions at hand are those of `having` or `qualify`.
  bool tests_groups_ = false;
};

/// The word as the language spells it: `not_in` for `NOT IN`, and `=` for `==`.
std::string usual_word(std::string_view written);
/// Parses a list or an object that was sent as JSON text. Text that does not parse stays text.
void unwrap(Json& json);
/// A plan where a term stands.
bool is_plan(const Json& json);
/// A named tool's `{parameter: NAME}`, which stands for a value.
inline bool is_parameter(const Json& json) { return json.find("parameter") != nullptr; }
inline bool is_blank(const Json& json) { return json.text().empty() && json.items().empty() && json.members().empty(); }

}  // namespace querygate::syntax
