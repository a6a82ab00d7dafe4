#pragma once

#include "bind/scope_test.hpp"
#include "tree/recording.hpp"

namespace querygate::binding {

/// Turns the policy's rules into conditions for one caller. It is the only maker of `ScopedResource`s, and hands out
/// the ids of tables. When it cannot build a scope, it gives false in its place and sets `refusal`.
class Scopes {
 public:
  /// Without a caller every scope is false, which serves to check a plan's form at load time.
  Scopes(const Policy& policy, const Recorder& inputs) : policy_(&policy), inputs_(inputs) {}

  int next_id() { return next_id_++; }
  /// The rows of a resource that the caller may see.
  Table visible(const Resource& resource, bool with_deleted = false);
  /// The same for the target of a hop from the visible, undeleted rows of table `from`, with what `linked` gives. The
  /// table is right only under that condition: a scope `through` the row that it is joined to is not tested again.
  std::pair<Table, Expr> children(const Hop& hop, const Resource& source, int from, bool with_deleted);
  /// What links a row of table `from` to a row of table `to`, the hop's own scope included.
  Expr linked(const Hop& hop, int from, int to);
  /// A relation's `when`, on the table that it starts from.
  Expr applies(const Relation& relation, int from);
  /// The policy's or the caller's time zone.
  Zone zone();
  /// The policy's or the caller's start of the week and of the fiscal year.
  CalendarRules calendar_rules();
  /// Refuses the request if the policy misreads a column that it needs and the plan does not name.
  void require_readable(const Field& field);

  std::optional<Error> refusal;
  /// The resources read so far that conceal a column from some caller.
  std::vector<const Resource*> concealing;
  std::vector<ScopeColumn> columns;

 private:
  /// A condition, and the attribute that it still needs and the caller lacks.
  struct Outcome {
    Expr condition;
    std::string missing;
  };

  Expr require(Outcome outcome);
  Outcome instantiate(const Rule& rule, const Resource& resource, int table, Stance stance = {});
  Outcome instantiate(const RuleGroup& group, const Resource& resource, int table, Stance stance);
  Outcome instantiate(const FieldTest& test, const Resource& resource, int table, Stance stance);
  Outcome instantiate(const RelationTest& test, int table, Stance stance);
  Outcome instantiate(const ScopeCallback& callback, const Resource& resource, int table, Stance stance);
  Expr hop_scope(const Hop& hop, int to);
  Expr matched(const Hop& hop, int from, int to, bool bytewise);
  /// True where a row of `source` holds something unreadable in a column that the hop matches on.
  Expr doubtful_link(const Resource& source, const Hop& hop, int from);
  Expr undeleted(const Resource& resource, int table, Stance stance = {});
  void rely_on(const Resource& resource, const Field& field);
  [[nodiscard]] Type type_of_values(const FieldTest& test, std::span<const Json> written) const;
  std::optional<Zone> find_zone();
  [[nodiscard]] Result<CalendarRules, std::string> find_rules() const;
  static Outcome combine(Connective connective, const std::vector<Outcome>& parts);

  const Policy* policy_;
  Recorder inputs_;
  std::optional<Zone> zone_;
  /// While `children` builds a scope: the hop, and the table that it leads to.
  struct Arrival {
    const Hop* hop = nullptr;
    const Resource* source = nullptr;
    int table = -1;
    bool is_used = false;
  } arrival_;
  int next_id_ = 0;
  int depth_ = 0;
};

}  // namespace querygate::binding
