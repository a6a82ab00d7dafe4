#pragma once

#include <memory>

#include "syntax/location.hpp"
#include "value/vocabulary.hpp"

// A plan as it was written. No name in it has been looked up. It points into the JSON that it was parsed from.
//
// Mistakes of form stay in the tree, and the binder reports each when it gets there. So they come in order among the
// other errors, and a part that is never reached, such as a filter on an unknown resource, reports nothing.
namespace querygate::syntax {

struct Fault {
  Location at;
  /// Empty means the node itself.
  std::string_view key;
  Issue issue;
};
using Faults = std::vector<Fault>;

/// A part that may be absent or malformed. With an unknown key, it has both a node and a fault.
template <typename Node>
struct Parsed {
  std::unique_ptr<const Node> node;
  Faults faults;

  [[nodiscard]] bool given() const { return node || !faults.empty(); }
};

template <typename Node>
struct List {
  std::vector<Parsed<Node>> items;
  Faults faults;
  bool given = false;
};

/// A name or a keyword whose possible values only the binder knows.
struct Word {
  std::string_view text;
  bool given = false;
  bool is_string = false;
};

/// A whole number whose range only the binder knows.
struct Count {
  std::optional<std::int64_t> value;
  bool given = false;
};

struct Plan;
struct Term;
struct Condition;
struct SortKey;

struct Path {
  std::string_view text;
  /// It stands where whoever wrote it may have meant a text.
  bool may_be_text = false;
};
/// The `value` of the object `at`. Beside an operator, it may be a list or absent.
struct Literal {
  Location at;
  const Json* value;
};
struct Window {
  Location at;
  List<Term> partitions;
  List<SortKey> sort;
  Parsed<std::int64_t> preceding;
  bool all = false;

  [[nodiscard]] bool is_empty() const { return !partitions.given && !sort.given && !preceding.given(); }
};
struct Call {
  Location at;
  std::string_view function;
  /// The short way to give one argument.
  Parsed<Path> column;
  List<Term> args;
  Parsed<Condition> filters;
  Parsed<Path> per;
  Parsed<Window> over;
};
struct Case {
  Location at;
  Parsed<Condition> when;
  Parsed<Term> then;
};
struct Cases {
  List<Case> cases;
  Parsed<Term> otherwise;
};
/// The `plan` of the object `at`.
struct Subplan {
  Location at;
  Parsed<Plan> plan;
};
struct Outer {
  Parsed<Path> path;
  std::int64_t levels = 1;
};

struct Term {
  Location at;
  std::variant<Fault, Path, Literal, Call, Cases, Subplan, Outer> form;
  Word bucket;
  /// Its `column`, whatever its form, so that a mistake in it causes no further errors in the clauses that name it.
  std::string_view column;

  template <typename Form>
  [[nodiscard]] const Form* as() const {
    return std::get_if<Form>(&form);
  }
  /// The column that it stands for, as opposed to one that it passes to a function.
  [[nodiscard]] std::string_view path() const { return as<Call>() ? "" : column; }
};

struct Group {
  /// The binder checks the depth before it reports these.
  Faults faults;
  Connective connective = Connective::all;
  std::vector<Parsed<Condition>> conditions;
};
struct Comparison {
  Parsed<Term> left;
  /// The left side is written in the condition's own object, and not under `left`.
  bool is_inline = false;
  std::string_view op;
  /// A `Subplan` stands after `in` or `not_in`.
  std::variant<Fault, Literal, Parsed<Term>, Parsed<Subplan>> right;
};
struct RelationTest {
  std::string_view relation;
  Parsed<Quantifier> quantifier;
  Parsed<Condition> filters;
};
struct Existence {
  bool negated = false;
  Subplan right;
};

struct Condition {
  Location at;
  std::variant<Group, Comparison, RelationTest, Existence> form;
};

struct Step {
  std::string_view name;
  Subplan subplan;
};
struct Join {
  Location at;
  Word resource;
  std::string_view name;
  Parsed<bool> is_left;
  Parsed<Condition> on;
};
struct Output {
  Term term;
  Word alias;
  /// As on a key of the groups, which it must then be.
  Parsed<bool> fill;
};
struct GroupKey {
  Term term;
  /// Present where it is true.
  Parsed<bool> fill;
};
struct SortKey {
  Term term;
  Parsed<Direction> direction;
};
struct Combination {
  Parsed<SetOperator> op;
  Subplan subplan;
};
struct Similar {
  Location at;
  std::string_view column;
  Parsed<std::string_view> text;
  Parsed<double> at_least;
};

struct Plan {
  Location at;
  List<Step> steps;
  Word resource;
  /// It names no resource and no join, and selects from subplans. It then has one row.
  bool stands_alone = false;
  List<Join> joins;
  List<Output> select;
  /// Present where it is true.
  Parsed<bool> distinct;
  Parsed<Condition> filters;
  List<GroupKey> group_by;
  Parsed<Condition> having;
  Parsed<Condition> qualify;
  List<Combination> combine;
  List<SortKey> sort;
  Count limit;
  /// Present where it is true.
  Parsed<bool> with_ties;
  Count offset;
  Word cursor;
  Parsed<Similar> similar;
};

}  // namespace querygate::syntax
