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
struct Row {
  Join join;
  const Resource* resource = nullptr;
  const Step* step = nullptr;
  /// Set for an entry of `join`.
  std::string_view name;
  /// Set for a hop, as are `relation` and `hop`.
  const Row* parent = nullptr;
  const Relation* relation = nullptr;
  const Hop* hop = nullptr;
  /// A parent row may have several of these.
  bool many = false;
  /// A hop that no clause but `filters` has followed.
  bool only_filtered = false;

  [[nodiscard]] int id() const { return join.table.id; }
  [[nodiscard]] bool is_link() const { return relation && hop != &relation->last; }
  [[nodiscard]] bool descends_from(const Row& other) const {
    return this == &other || (parent && parent->descends_from(other));
  }
  /// A parent row may match several, whatever its relation declares.
  [[nodiscard]] bool multiplies() const { return many || (hop && !resource->is_unique(targets_of(*hop))); }
  /// The last to-many hop on the way here, or null if there is none.
  [[nodiscard]] const Row* grain() const;
  [[nodiscard]] Expr column(const Field& field) const { return column_ref(id(), field, !join.inner); }
  [[nodiscard]] Expr output(std::size_t index) const { return output_ref(id(), index, step->plan.columns[index].expr); }
  /// What tells its rows apart, if anything does.
  [[nodiscard]] std::optional<Exprs> key() const;
  /// SQLite's rowid, where the key can be null or can read as null, and so may not tell rows apart after all.
  [[nodiscard]] Expr key_backstop() const;
};

/// The tables of one plan or relation test. A path means the same row wherever the plan uses it.
class Frame {
 public:
  /// `outer` is the row that `{"outer": …}` starts from, in `outer_frame`.
  Frame(Scopes& scopes, Frame* outer_frame, const Row* outer)
      : outer_frame(outer_frame), outer(outer), scopes_(&scopes) {}

  const Row& add(Row row);
  /// The target of a relation, joined on first use. An inner join is for relation tests, which need no empty rows.
  const Row& follow(const Row& from, const Relation& relation, bool inner = false);
  /// Gives an entry of `join` its condition, and moves it behind the hops that the condition needs.
  void complete_join(const Row& joined, Expr on);

  /// Takes a row, and those reached through it, out of the plan's tables.
  void remove(const Row& top);

  [[nodiscard]] const std::vector<Row*>& rows() const { return order_; }
  [[nodiscard]] const Row* root() const { return order_.empty() ? nullptr : order_.front(); }
  [[nodiscard]] const Row* find(int id) const;
  [[nodiscard]] const Row* joined_as(std::string_view name) const;
  /// The rows of this frame that an expression reads.
  [[nodiscard]] std::vector<const Row*> rows_in(const Expr& expr) const;
  /// Adds those rows, and the ones on the way to them.
  void add_with_parents(std::set<const Row*>& rows, const Expr& expr) const;
  [[nodiscard]] std::vector<Join> joins() const;

  Frame* outer_frame;
  const Row* outer;
  /// The plan's `filters` are being bound.
  bool filtering = false;
  /// Something in it reads a row further out.
  bool correlated = false;
  /// The relations that the tests around it have followed.
  int depth = 0;

 private:
  Scopes* scopes_;
  std::deque<Row> rows_;
  std::vector<Row*> order_;
};

}  // namespace querygate::binding
