#pragma once

#include <memory>
#include <set>

#include "functions/function.hpp"
#include "policy/policy.hpp"
#include "tree/constant.hpp"

// The tree that the binder makes, the lowering passes rewrite and the writer reads. It is typed, and holds no text from
// the plan except constants, which become parameters. A `Node` never changes, and the passes change a `Select` in
// place.
namespace querygate {

namespace binding {
class Scopes;
}

struct Node;
struct Select;
using Expr = std::shared_ptr<const Node>;
using Exprs = std::vector<Expr>;
using SelectPtr = std::shared_ptr<Select>;

struct ColumnRef {
  int table;
  const Field* field;
  bool operator==(const ColumnRef&) const = default;
};
/// A column of a step or a derived table.
struct OutputRef {
  int table;
  std::size_t index;
  bool operator==(const OutputRef&) const = default;
};
/// A small number that engines accept only as digits, such as the offset of `lag`.
struct Count {
  std::int64_t value;
  bool operator==(const Count&) const = default;
};
/// The embedding of a `similar` text, which the gate fills in after approval.
struct QueryVector {
  bool operator==(const QueryVector&) const = default;
};
/// The first argument against the rest. Patterns arrive as `like`, and windows as `between`.
struct Comparison {
  Operator op;
  /// Text compares byte for byte, whatever the collation.
  bool bytewise = false;
  bool operator==(const Comparison&) const = default;
};
/// For scopes: a test of what its argument, a column, stores. It is never unknown.
struct StoredTest {
  enum class Kind : std::uint8_t {
    /// There is no value.
    absent,
    /// There is something, and it cannot be read as the column's type.
    misfit
  };
  Kind kind;
  bool operator==(const StoredTest&) const = default;
};
/// With no arguments, `all` is true and `any` is false.
struct Logic {
  Connective connective;
  bool operator==(const Logic&) const = default;
};
struct Call {
  const Function* function;
  bool operator==(const Call&) const = default;
};
struct AggregateCall {
  const Function* function;
  /// The table whose rows it ranges over, each once.
  int grain;
  bool operator==(const AggregateCall&) const = default;
};
/// The arguments are the function's own, then the partitions, then one for each direction.
struct WindowCall {
  const Function* function;
  std::size_t partitions = 0;
  std::vector<Direction> order;
  std::optional<std::int64_t> preceding;
  bool operator==(const WindowCall&) const = default;
};
/// The arguments are pairs of condition and result, then an optional last result.
struct Cases {
  bool operator==(const Cases&) const = default;
};
/// Between an instant and a zone's wall clock.
struct ZoneShift {
  Zone zone;
  bool to_wall;
  bool operator==(const ZoneShift& other) const { return to_wall == other.to_wall; }
};
struct Subquery {
  enum class Use : std::uint8_t { value, exists, in };
  Use use;
  SelectPtr select;
  bool operator==(const Subquery&) const = default;
};

struct Node {
  using Kind = std::variant<ColumnRef, OutputRef, Constant, Count, QueryVector, Comparison, StoredTest, Logic, Call,
                            AggregateCall, WindowCall, Cases, ZoneShift, Subquery>;
  Kind kind;
  Exprs args;
  Type type = Type::boolean;
  bool nullable = true;
  /// A double, as opposed to an exact decimal.
  bool inexact = false;
  /// A bound on the digits before the decimal point, so that arithmetic is guarded only where it could overflow.
  int digits = 309;
  /// The digits after the point of an exact number, on an engine whose types fix them. See `Field::scale`.
  int scale = 0;
  /// For a text, how long the plan can make it, if no stored text is longer than a kilobyte.
  std::size_t text_bytes = 0;
  /// For a text that comes from a column, its `Field::collation`. Empty once it has been given the database's.
  std::optional<std::string_view> collation;
  /// It may be longer than the part by which some engines sort.
  bool long_text = false;
  /// The nodes that an engine would see once every repeated argument and step is written out. A long text counts as
  /// many, so that this also bounds the memory that one row takes.
  std::size_t weight = 1;

  template <typename T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&kind);
  }
};

/// A resource together with the caller's scope on it. Only `Scopes` can pair the two.
class ScopedResource {
 public:
  [[nodiscard]] const Resource& resource() const { return *resource_; }
  [[nodiscard]] const Expr& scope() const { return scope_; }
  bool operator==(const ScopedResource&) const = default;

 private:
  friend class binding::Scopes;
  ScopedResource(const Resource& resource, Expr scope) : resource_(&resource), scope_(std::move(scope)) {}
  const Resource* resource_;
  Expr scope_;
};

struct StepRef {
  std::size_t index;
};

struct Table {
  int id;
  std::variant<ScopedResource, StepRef, SelectPtr> source;
};

/// The first of a select's tables is its root, and has no `on`.
struct Join {
  Table table;
  bool inner = true;
  Expr on;
};

struct Order {
  Expr expr;
  Direction direction;
  /// The plan did not ask for it, so any order of its values will do.
  bool breaks_ties = false;
};

/// Some of a select's aggregates, and the tables that they need.
struct Leg {
  std::set<int> tables;
  /// Set where the joins repeat the rows that the aggregates range over: what tells those rows apart.
  std::optional<Exprs> identity;
  /// Places in `Grouping::aggregates`.
  std::vector<std::size_t> aggregates;
};

/// Adds a row for each empty period.
struct Fill {
  /// The place of the period in `group_by`.
  std::size_t key = 0;
  Bucket bucket = Bucket::day;
  /// The first and last period, where the filters give them.
  std::array<Expr, 2> range;
  /// The first of the two steps that are kept free for it.
  std::size_t step = 0;
};

/// For groups that one plain GROUP BY cannot compute.
struct Grouping {
  Exprs aggregates;
  std::vector<Leg> legs;
  std::optional<Fill> fill;
};

/// How to order rows that tie.
struct TieBreak {
  /// Absent where rows have no key that the caller may learn the order of. What the select shows is used then.
  std::optional<Exprs> key;
  /// See `PlanTable::key_backstop`.
  Exprs backstops;
};

struct Select {
  Exprs outputs;
  bool distinct = false;
  std::vector<Join> tables;
  Expr where;
  Exprs group_by;
  Expr having;
  /// Further selects under one operator. None of them, nor this one, then has an order or a limit.
  std::vector<SelectPtr> combined;
  SetOperator set_operator = SetOperator::append;
  std::vector<Order> order;
  std::optional<std::int64_t> limit;
  std::int64_t offset = 0;
  /// The select gives a first and a last period, and stands for a row per period. For an engine without recursion.
  std::optional<Bucket> periods;
  /// For an engine's own rewrites.
  enum class Use : std::uint8_t { other, step, leg } use = Use::other;
  /// Written after SELECT.
  Pattern hint;

  // What the binder has decided and a lowering pass has still to do. Each pass clears its own.
  std::optional<Grouping> grouping;
  std::optional<TieBreak> window_ties;
  std::optional<TieBreak> order_ties;
};

}  // namespace querygate
