#pragma once

#include "bind/expr.hpp"

namespace querygate {

/// Turns the policy's rules into conditions for one caller. It is the only maker of `ScopedResource`s, and hands out
/// the ids of tables. When it cannot build a scope, it gives false in its place and sets `refusal`.
class Scopes {
 public:
  /// Without a caller every scope is false, which serves to check a plan's form at load time.
  Scopes(const Policy& policy, const Caller* caller, Instant now) : policy_(&policy), caller_(caller), now_(now) {}

  int next_id() { return next_id_++; }
  /// The rows of a resource that the caller may see.
  Table visible(const Resource& resource, bool with_deleted = false);
  /// What links a row of table `from` to a row of table `to`, the hop's own scope included.
  Expr linked(const Hop& hop, int from, int to, bool bytewise = false);
  /// A relation's `when`, on the table that it starts from.
  Expr applies(const Relation& relation, int from);
  /// The policy's or the caller's time zone.
  Zone zone();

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
  Outcome instantiate(const Rule& rule, const Resource& resource, int table);
  Outcome instantiate(const RuleGroup& group, const Resource& resource, int table);
  Outcome instantiate(const FieldTest& test, const Resource& resource, int table);
  Outcome instantiate(const RelationTest& test, int table);
  Outcome instantiate(const ScopeCallback& callback, const Resource& resource, int table);
  Outcome link(const Hop& hop, int from, int to, bool bytewise);
  Expr undeleted(const Resource& resource, int table);
  void rely_on(const Resource& resource, const Field& field);
  std::optional<Zone> find_zone();
  static Outcome combine(Connective connective, const std::vector<Outcome>& parts);

  const Policy* policy_;
  const Caller* caller_;
  Instant now_;
  std::optional<Zone> zone_;
  int next_id_ = 0;
  int depth_ = 0;
};

}  // namespace querygate
