#pragma once

#include <map>
#include <set>

#include "lower/lower.hpp"
#include "sql/statement_recording.hpp"
#include "tree/expr.hpp"

namespace querygate {

/// Writes one statement. Tables are `tN`, outputs `cN` and steps `qg_step_N`, so no name comes from the plan.
class Writer {
 public:
  Writer(const LoweredPlan& plan, Dialect& dialect, std::int64_t max_result_bytes, StatementRecording* recording);
  Statement write();

 private:
  // write_select.cpp
  Sql select(const Select& select);
  Sql outputs(const Select& select);
  Sql type_checks();
  std::vector<Sql> row_security_guards(const Select& select);
  Sql from(const Select& select, Exprs& conditions);
  Sql table(const Table& table);
  Sql visible_rows(const Select& select, const Table& scoped, const Expr& scope);
  [[nodiscard]] Sql group_by(const Select& select) const;
  Sql order_by(const Select& select);
  /// A condition that keeps only the rows up to the last one wanted, which a subquery finds through an index. Then few
  /// rows need sorting. Empty unless that helps. See `Dialect::far_end`.
  Sql sort_bound(const Select& select, const Sql& tables, const Expr& where);
  /// The key is written as the number of an output, if one has it.
  [[nodiscard]] static bool sorts_by_output(const Select& select, const Order& order);
  Sql sort_key(const Select& select, const Order& order);
  Sql directed(const Expr& key, Sql text, Direction direction);

  // write_cut.cpp
  /// An output of the whole statement, shortened in the database where that changes no result.
  [[nodiscard]] Sql cut(std::size_t place, Sql value) const;
  /// The select tells rows apart or orders them by this output itself, so it must stay whole.
  [[nodiscard]] static bool is_compared(const Select& select, const Expr& output);

  // write_term.cpp
  Sql term(const Expr& expr);
  std::vector<Sql> terms(std::span<const Expr> list);
  Sql window(const Node& node, const WindowCall& call);
  Sql cases(const Node& node);
  Sql subquery(const Node& node, const Subquery& query);
  /// See `StatementRecording::write`.
  template <typename Spell>
  Sql with_values(std::span<const Expr> constants, Spell spell) {
    return StatementRecording::write(recording_, *dialect_, constants, std::move(spell));
  }
  [[nodiscard]] Sql stored(const ColumnRef& column) const;
  /// The same as the table has it, before `Dialect::column`.
  [[nodiscard]] Sql stored_name(const ColumnRef& column) const;
  /// The column behind a term, where the statement may refer to it as it is stored.
  [[nodiscard]] const ColumnRef* stored_column(const Expr& expr) const;

  // write_condition.cpp
  /// With `selects`, false and unknown come to the same, so a test may be helped by a coarser one.
  Sql condition(const Expr& expr, bool selects);
  Sql connect(std::span<const Expr> parts, Connective connective, bool selects);
  Sql comparison(const Node& node, Comparison test, bool selects);
  /// Empty unless one test is enough.
  Sql indexed_bytewise_test(const Node& node, Operator op);
  Sql collated_test(const Node& node, Operator op, bool selects);
  Sql like(const Node& node, bool bytewise);
  Sql stored_test(const Node& node, StoredTest test);
  /// Writes loose numbers among the operands as they are stored, so that an index can serve, and adds the tests that
  /// they are numbers to `guards`.
  std::vector<Sql> bare_terms(std::span<const Expr> operands, Sql& guards);

  Sql against_values(const Node& node, Operator op, const ColumnRef& column, bool selects);
  Sql same_uuid(const ColumnRef& column, const ColumnRef& other);

  /// The keys of the select whose grouped clauses are being written. Some engines know a key again only by the same
  /// text, parameter numbers included.
  struct Groups {
    const Exprs* keys = nullptr;
    std::vector<Sql> written;
  };

  const LoweredPlan& plan_;
  std::int64_t max_result_bytes_;
  Dialect* dialect_;
  StatementRecording* recording_;
  Groups groups_;
  std::vector<TypeCheck> type_checks_;
  /// By the index of the resource.
  std::map<std::size_t, Sql> guards_;
  /// The steps that are read anywhere but as the root of the whole plan.
  std::set<std::size_t> inner_steps_;
  int open_aggregates_ = 0;
  std::int64_t text_terms_ = 0;
  /// Each window of the select that is being written must get a sort of its own.
  bool separate_windows_ = false;
};

}  // namespace querygate
