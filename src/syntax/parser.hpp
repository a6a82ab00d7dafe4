#pragma once

#include <fmt/core.h>

#include <span>

#include "syntax/parse.hpp"

namespace querygate::syntax {

using Keys = std::initializer_list<std::string_view>;

inline constexpr auto term_keys =
    std::to_array<std::string_view>({"column", "function", "bucket", "value", "args", "filters", "per", "over", "cases",
                                     "else", "plan", "outer", "levels"});

/// Holds no state but the origin, which every node that it makes gets.
class Parser {
  friend ParsedPlan parse(const Json& plan, bool from_named_tool);
  friend std::shared_ptr<const PolicyTerm> parse_policy_term(Json term);
  explicit Parser(Origin origin) : origin_(origin) {}

  // parse_plan.cpp
  [[nodiscard]] Parsed<Plan> plan(const Json& json, bool is_top) const;
  [[nodiscard]] Subplan subplan(const Json& holder) const;
  [[nodiscard]] Parsed<Join> join(const Json& json) const;
  [[nodiscard]] Parsed<SortKey> sort_key(const Json& json) const;
  [[nodiscard]] Parsed<Similar> similar(const Json& json) const;
  [[nodiscard]] Parsed<bool> flag(const Json& parent, std::string_view key, const char* code,
                                  const char* message) const;

  // parse_term.cpp
  [[nodiscard]] Fault no_term(const Json& json) const;
  [[nodiscard]] Parsed<Term> term(const Json& json) const;
  /// The term in an object that may have other keys, and has been checked for unknown ones.
  [[nodiscard]] Term term_in(const Json& json) const;
  [[nodiscard]] decltype(Term::form) form(const Json& json) const;
  [[nodiscard]] Parsed<Path> path(const Json& parent, std::string_view key) const;
  [[nodiscard]] Call call(const Json& json) const;
  [[nodiscard]] Parsed<Window> window(const Json& json) const;
  [[nodiscard]] Cases cases(const Json& json) const;

  // parse_condition.cpp
  /// The group or lone condition under a key. `having` may also be a list.
  [[nodiscard]] Parsed<Condition> conditions(const Json& parent, std::string_view key) const;
  [[nodiscard]] Parsed<Condition> condition(const Json& json) const;
  [[nodiscard]] Parsed<Condition> group(const Json& json, bool is_root) const;
  [[nodiscard]] Parsed<Condition> existence(const Json& json) const;
  [[nodiscard]] Comparison comparison(const Json& json) const;
  [[nodiscard]] Parsed<Term> left_side(const Json& json) const;

  // parse.cpp
  [[nodiscard]] Location at(const Json& json) const { return {json, origin_}; }
  [[nodiscard]] Fault fault(const Json& json, std::string_view key, std::string code, std::string message,
                            std::string did_you_mean = {}) const;
  /// A fault for each unknown key, or one if it is no object.
  [[nodiscard]] Faults check_object(const Json& json, Keys keys, std::span<const std::string_view> more = {}) const;
  static Word word(const Json& json) { return {json.text(), !json.is_null(), json.is_string()}; }

  template <typename Node>
  static Parsed<Node> sound(Node node) {
    return {std::make_unique<const Node>(std::move(node))};
  }
  template <typename Node>
  static Parsed<Node> broken(Fault fault) {
    return {nullptr, {std::move(fault)}};
  }
  /// Checks an object's keys, and then calls `make` for its node.
  template <typename Make>
  auto object(const Json& json, Keys keys, std::span<const std::string_view> more, Make make) const {
    using Node = decltype(make());
    return Parsed<Node>{json.is_object() ? std::make_unique<const Node>(make()) : nullptr,
                        check_object(json, keys, more)};
  }
  template <typename Node, typename Parse>
  List<Node> list(const Json& parent, std::string_view key, Parse parse_item) const {
    const Json& json = parent[key];
    List<Node> made{.given = !json.is_null()};
    if (made.given && !json.is_array())
      made.faults = {fault(parent, key, "invalid_type", fmt::format("{} is a list.", key))};
    made.items.reserve(json.items().size());
    for (const Json& item : json.items()) made.items.push_back(parse_item(item));
    return made;
  }

  Origin origin_;
};

}  // namespace querygate::syntax
