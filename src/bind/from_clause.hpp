#pragma once

#include <deque>

#include "bind/scopes.hpp"
#include "bind/term.hpp"

namespace querygate::binding {

/// A nested plan, bound.
struct Subplan {
  Select select;
  std::vector<Term> columns;
  /// It cannot have more than one row.
  bool single_row = false;
  /// The outputs that tell its rows apart, if any do.
  std::optional<std::vector<std::size_t>> key;
  /// It has no aggregate, window, limit or set operation, so a condition can join its `where`.
  bool plain = false;
};

struct Step {
  std::string name;
  std::size_t index = 0;
  Subplan plan;
  /// The tables that an engine would see with the step written out.
  std::size_t tables = 0;
  /// Its plan had errors, so uses of it report nothing more.
  bool failed = false;
};

/// One table of a plan: the root, an entry of `join`, or a hop of a relation.
struct PlanTable {
  Join join;
  const Resource* resource = nullptr;
  const Step* step = nullptr;
  /// Set for an entry of `join`.
  std::string_view name;
  /// Set for a hop, as are `relation` and `hop`.
  const PlanTable* parent = nullptr;
  const Relation* relation = nullptr;
  const Hop* hop = nullptr;
  /// A parent row may have several of these.
  bool many = false;
  /// A hop that no clause but `filters` has followed.
  bool only_filtered = false;

  [[nodiscard]] int id() const { return join.table.id; }
  [[nodiscard]] bool is_link() const { return relation && hop != &relation->last; }
  [[nodiscard]] bool descends_from(const PlanTable& other) const {
    return this == &other || (parent && parent->descends_from(other));
  }
  /// A parent row may match several, whatever its relation declares.
  [[nodiscard]] bool multiplies() const { return many || (hop && !resource->is_unique(targets_of(*hop))); }
  /// The last to-many hop on the way here, or null if there is none.
  [[nodiscard]] const PlanTable* grain() const;
  [[nodiscard]] Expr column(const Field& field) const { return column_ref(id(), field, !join.inner); }
  [[nodiscard]] Expr output(std::size_t index) const { return output_ref(id(), index, step->plan.columns[index].expr); }
  /// What tells its rows apart, if anything does.
  [[nodiscard]] std::optional<Exprs> key() const;
  /// The engine's own row id, for a key that can be null or can read as null, and so may not tell rows apart.
  [[nodiscard]] Expr key_backstop() const;
};

using TableSet = std::set<const PlanTable*>;

/// The tables of one plan or relation test. A path means the same row wherever the plan uses it.
class FromClause {
 public:
  /// `outer` is the table of `outer_from` that `{"outer": …}` starts from.
  FromClause(Scopes& scopes, FromClause* outer_from, const PlanTable* outer)
      : outer_from(outer_from), outer(outer), scopes_(&scopes) {}

  const PlanTable& add(PlanTable table);
  /// The target of a relation, joined on first use. An inner join is for relation tests, which need no empty rows.
  const PlanTable& follow(const PlanTable& origin, const Relation& relation, bool inner = false);
  /// Gives an entry of `join` its condition, and moves it behind the hops that the condition needs.
  void complete_join(const PlanTable& joined, Expr on);

  /// Removes a table, and those that are reached through it.
  void remove(const PlanTable& top);

  [[nodiscard]] const std::vector<PlanTable*>& tables() const { return order_; }
  [[nodiscard]] const PlanTable* root() const { return order_.empty() ? nullptr : order_.front(); }
  [[nodiscard]] const PlanTable* find(int id) const;
  [[nodiscard]] const PlanTable* joined_as(std::string_view name) const;
  /// Those of its tables that an expression reads.
  [[nodiscard]] std::vector<const PlanTable*> read_by(const Expr& expr) const;
  /// Adds those tables, and the ones on the way to them.
  void add_with_parents(TableSet& tables, const Expr& expr) const;
  [[nodiscard]] std::vector<Join> joins() const;

  FromClause* outer_from;
  const PlanTable* outer;
  /// The plan's `filters` are being bound.
  bool filtering = false;
  /// Something in it reads a row further out.
  bool correlated = false;
  /// The relations that the tests around it have followed.
  int depth = 0;

 private:
  Scopes* scopes_;
  std::deque<PlanTable> tables_;
  std::vector<PlanTable*> order_;
};

}  // namespace querygate::binding
