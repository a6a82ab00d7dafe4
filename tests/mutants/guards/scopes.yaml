# Which rows a caller reads. guard.py gives the format.
src/sql/write_select.cpp:
  no scope on the root:
    change: {"conditions.push_back(«scope»)": "&select == &plan_->select ? Expr() : scope"}
    tests: ["scopes: text compares byte for byte", test_2_rows_outside_the_scope_affect_nothing, test_2_rows_outside_the_scope_affect_no_look_up]
  no scope on the root of an inner plan:
    change: {"conditions.push_back(«scope»)": "&select == &plan_->select ? scope : Expr()"}
    tests: ["scopes: on a subplan", "scopes: on a step", "scopes: on a combined plan", "scopes: on a relation test"]

src/bind/clause_from.cpp:
  no scope on a join:
    change: {"«bind_on(context, context.from.add(*std::move(table)), *entry)»": "table->resource && (table->join.table = mutant::unscoped(table->join.table), false) ? false : @"}
    tests: ["scopes: on a join", "subplans: a left join keeps the row and the scope"]

src/bind/from_clause.cpp:
  no scope on a relation's target:
    change: {".join = {«std::move(target)», inner": "&hop == &relation.last ? mutant::unscoped(@) : Table(@)"}
    tests: ["scopes: on a relation", "relations: children out of scope or deleted are absent"]
  no scope on a link table:
    change: {".join = {«std::move(target)», inner": "&hop == &relation.last ? Table(@) : mutant::unscoped(@)"}
    tests: [test_2_rows_outside_the_scope_affect_nothing]
  a link to a hidden target shows:
    change: {"if («!inner»)": "false"}
    tests: ["relations: a link to a hidden target is hidden"]
  no when on a relation:
    change: {"relation.when.is_public()": "true"}
    tests: ["relations: polymorphic owner"]

src/bind/scopes.cpp:
  no soft delete:
    change: {"ScopedResource(resource, «with_deleted» ?": "true"}
    tests: ["scopes: soft delete by a time", "scopes: soft delete by a flag", test_2_rows_outside_the_scope_affect_nothing]
  no soft delete inside a scope:
    change: {"«keeps_deleted» ? nullptr": "true"}
    tests: ["scopes: a path tests undeleted rows, without their own scope"]
  through inherits no scope:
    change: {"«test.through ? relation.target().scope : test.inner[0]», relation.target()": "test.inner[0]"}
    tests: ["scopes: through inherits scope and soft delete, and hides a null link"]
  no scope of a relation's own:
    change: {"«hop.scope.is_public()» ? nullptr": "true"}
    tests: ["relations: a relation's scope keeps the parent", "relations: a scope on the link"]
  through compares by collation:
    change: {"matched(*hop, from, id, «true»)": "false"}
    tests: ["scopes: through compares byte for byte"]
    engine: mariadb
  an empty prefix matches all:
    change: {"test.op == Operator::starts_with && value->text().empty()": "false"}
    tests: ["scopes: an empty prefix"]
  a missing attribute lifts the scope:
    change: {"if («outcome.missing.empty()») return": "true"}
    tests:
      - "scopes: a missing attribute"
      - test_12_a_scope_without_its_attribute_refuses
      - test_12_a_missing_attribute_never_widens_an_answer

src/bind/scope_test.cpp:
  a scope compares by collation:
    change: {"test_ranges(column, op, values, «true»)": "false"}
    tests: ["scopes: a prefix keeps its case"]
  a scope compares by collation on MariaDB:
    change: {"test_ranges(column, op, values, «true»)": "false"}
    tests: ["scopes: capitals are another tenant", "scopes: a trailing space is another tenant"]
    engine: mariadb

src/policy/rule.cpp:
  an attribute of any type serves:
    change: {"return «has_type(item, type)»;": "!item.is_null()"}
    tests: ["scopes: an integer with a leading zero"]

src/policy/load.cpp:
  a resource needs no scope:
    change: {"scope.required(\"Write scope: public if every caller may read every row.\")": "scope"}
    tests: ["loading: a resource without a scope"]

src/bind/groups.cpp:
  aggregates share one leg:
    change: {"same_identity && to_many(draft.tables) == many": "true"}
    tests: [test_9_relations_never_inflate_an_aggregate]

src/bind/condition.cpp:
  not takes in the unknown:
    change: {"term.expr = «negate(term.expr)»": "not_true(term.expr)"}
    tests: [test_7_every_engine_gives_the_models_rows]

src/sql/write_condition.cpp:
  a filter's not takes in the unknown:
    change: {'sql("NOT ($0)", negated)': 'selects ? sql("($0) IS NOT TRUE", negated) : @'}
    tests: [test_8_filters_partition_the_rows]

src/sql/dialect.cpp:
  a term fails on a row:
    change: {"Sql::fill(«engine.sql_for(function)», arguments)": "function.name == \"abs\" ? Pattern(\"abs($0)\") : @"}
    tests: [test_2_no_term_fails_on_an_extreme_row]
  a function computes another:
    change: {"Sql::fill(«engine.sql_for(function)», arguments)": "function.name == \"ceil\" ? Pattern(\"floor($0)\") : @"}
    tests: [test_7_every_function_gives_the_models_values]

src/lower/verifier.cpp:
  the verifier lets a table lose its scope:
    change: {"bound == scoped_.end() ? !table : table && *table == bound->second": "true"}
    tests: [Lowering.APassMayNotMoveATableFromUnderItsScope]
  the verifier lets a column outlive its table:
    change: {"around.contains(*table)": "true"}
    tests: [Lowering.APassMayNotReadATableThatItRemoved]
