#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "policy/tenancy.hpp"
#include "querygate/answer.hpp"

namespace querygate {

/// A parameter as drivers take it. Dates, decimals and the like travel as text, and the statement gives their type.
using Binding = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

/// A column that a scope reads. Had its type changed since the catalog was read, the database would compare it by other
/// rules, and might admit other rows. So the driver checks its type before it delivers a row.
struct TypeCheck {
  const Identifier* schema = nullptr;
  const Identifier* table = nullptr;
  const Field* field = nullptr;
};

struct Statement {
  std::string sql;
  std::vector<Binding> bindings;
  /// The bindings that wait for the embedding of a `similar` text.
  std::vector<std::size_t> vector_slots;
  /// The search must compare every row, and use no approximate index.
  bool exact_search = false;
  /// It is one of ours after `Connection::analyzing_prefix`.
  bool asks_for_plan = false;
  /// On a server, the last outputs are nulls of these columns' types.
  std::vector<TypeCheck> type_checks;
  /// The values in each row, for an engine whose replies have no driver to vouch for them.
  std::size_t width = 1;
  /// For an engine that runs in this process. Without `max_memory_bytes`, neither is bounded.
  std::int64_t max_memory_bytes = 0;
  std::int64_t max_temp_bytes = 0;
  /// How many of its terms can hold a long value.
  std::int64_t text_terms = 0;
  /// What the source's session sets, until the end of the statement's transaction.
  SessionValues settings;
  /// These run first, in the same transaction. Each fails unless row security guards a table that needs it.
  std::vector<Statement> guards;
  /// The tenant's schema, if it reads one.
  std::string tenant_schema;
  /// Who asks, for the database's own log.
  std::string caller_id;
  std::string request_id;

  [[nodiscard]] Explanation explained() const;
};

}  // namespace querygate
