# Prepared plans, and the other short cuts for speed. guard.py gives the format.

src/tree/recording.cpp:
  a prepared plan ignores a pinned literal:
    change: {"literals_[i].first != *inputs.literals[i]": "false"}
    tests:
      - test_a_value_that_the_compiler_reads_is_pinned_and_stays_with_its_caller
      - test_a_hit_checks_the_values_that_a_column_allows
  a prepared plan ignores a pinned operand:
    change: {"return «is_pinned» ?": "false"}
    tests: [test_whether_two_values_are_equal_is_pinned]
  a prepared plan takes a value of any size:
    change: {"OperandSize(one) == OperandSize(other)": "true"}
    tests: [test_the_size_of_a_value_is_guarded]
  a prepared plan ignores its guards:
    change: {"holds(inputs)": "true"}
    tests:
      - test_a_hit_follows_the_callers_tests_and_lists
      - test_a_hit_has_the_requests_clock_zone_and_calendar
      - test_later_pages_take_their_place_from_their_cursor
  a prepared plan keeps the first caller's values:
    change: {"slots.push_back(«*std::move(ranges)»)": "Ranges(recipe.first)"}
    tests:
      - test_a_hit_takes_its_values_and_its_caller_from_the_request
      - test_14_a_prepared_plan_is_the_plan_compiled_afresh
  a plan that shows the clock is prepared:
    change: {"return «is_repeatable_»": "true"}
    tests: [test_a_plan_that_shows_the_clock_is_not_prepared]

src/sql/statement_recording.cpp:
  a prepared plan serves a value that needs other SQL:
    change: {"if («!is_same_text» ||": "false"}
    tests: [test_a_value_with_as_many_parameters_and_other_sql_gets_it]
    engine: duckdb

src/gate/prepared_plans.cpp:
  prepared plans are shared between views:
    change: {"shape.add(«request.view.key()»)": "std::string()"}
    tests: [test_a_hit_has_the_callers_view]
  prepared plans are shared between row caps:
    change: {"std::to_string(request.max_rows)": "std::string()"}
    tests: [test_the_row_cap_is_part_of_the_key]
  prepared plans with pinned values are shared between callers:
    change: {"variant->inputs.has_pins()": "false"}
    tests: [test_a_value_that_the_compiler_reads_is_pinned_and_stays_with_its_caller]
  prepared plans have no limit on bytes:
    change: {"|| «bytes_ > most_bytes»": "false"}
    tests: [test_old_shapes_make_room_for_new_ones]

src/bind/scopes.cpp:
  any join implies a scope through its parent:
    change: {"std::ranges::equal(relation.last.matches, hop.matches, reverses)": "true"}
    tests: [test_a_join_on_other_columns_stands_for_no_scope]
  a join implies a scope that asks more of its parent:
    change: {"relation.last.scope.is_public()": "true"}
    tests: [test_a_parent_stands_for_no_scope_that_asks_more_of_it]
  a join that implies a scope ignores case:
    change: {"matched(hop, from, table.id, «true»)": "false"}
    tests: [test_the_join_stands_for_the_scope_and_matches_bytes]

src/bind/from_clause.cpp:
  a deleted parent implies a scope:
    change: {"!parent.relation->with_deleted": "true"}
    tests: [test_a_deleted_parent_stands_for_no_scope]

src/engine/postgres/dialect.cpp:
  a scope's single test takes the column's collation:
    change: {"«sql(\"CAST($0 AS text) COLLATE pg_catalog.$1\", stored, Sql::name(field.exact_collation, traits.quote))»;": "stored"}
    tests: [test_a_scope_on_text_is_estimated_once_and_stays_exact_under_a_new_type]
    engine: postgres
