# Faults of the servers, stale catalogs, and values that do not fit their type. guard.py gives the format.

src/engine/mysql/connection.cpp:
  MySQL may make a semijoin in a left join:
    change: {"\"optimizer_switch = 'semijoin=off,subquery_to_derived=off'\"": "\"optimizer_switch = DEFAULT\""}
    tests:
      - test_a_scope_with_a_subquery_holds_in_a_left_join
      - test_a_view_with_a_subquery_holds_in_a_left_join
      - test_2_a_view_gives_its_own_rows_every_time
    engine: mysql
  MariaDB caches a subquery's verdict:
    change: {"«faulty_optimisations_off()»), deadline)": "std::string_view(\"in_predicate_conversion_threshold = 0\")"}
    tests: [test_a_scopes_verdict_on_one_key_is_not_lent_to_its_twin, test_2_keys_that_look_alike_stay_apart]
    engine: mariadb
  MariaDB keeps a view's subquery for the next run:
    change:
      "«faulty_optimisations_off()»), deadline)": "std::string_view(\"in_predicate_conversion_threshold = 0\")"
      "runs_once = «is_mariadb_»": "false"
    tests: [test_a_view_with_a_subquery_keeps_nothing_of_its_last_run, test_2_a_view_gives_its_own_rows_every_time]
    engine: mariadb
  MariaDB keeps a long list's table for the next run:
    change:
      "«faulty_optimisations_off()»), deadline)": "std::string_view(\"optimizer_switch = 'subquery_cache=off'\")"
      "runs_once = «is_mariadb_»": "false"
    tests: [test_a_long_list_is_not_cut_to_the_width_of_an_earlier_one, test_14_a_long_list_owes_nothing_to_the_last]
    engine: mariadb

src/engine/type_checks.cpp:
  a retyped column goes unnoticed on MariaDB:
    change: &unnoticed {"kind_of(native_at(output++), *field) == kind_of(field->native, *field)": "true"}
    tests: [test_a_number_that_becomes_text_admits_no_more, test_12_a_retyped_column_never_widens_a_scope]
    engine: mariadb
  a retyped column goes unnoticed on PostgreSQL:
    change: *unnoticed
    tests: [test_a_date_that_gains_a_time_admits_no_more]
    engine: postgres
  a retyped column goes unnoticed on SQLite:
    change: *unnoticed
    tests: [test_a_key_that_becomes_text_frees_no_row_of_a_ban]

src/bind/scope_test.cpp:
  an unreadable value passes is_null:
    change: {"stance.hides ? any_of({absent, misfit(column)}) : «absent»": "any_of({absent, misfit(column)})"}
    tests: [test_an_unreadable_value_admits_no_row, test_12_an_unreadable_value_never_widens_a_scope]
  an unreadable value slips through none:
    change: {"«any_of({test, doubt})» :": "test"}
    tests: [test_an_unreadable_value_admits_no_row, test_12_an_unreadable_value_never_widens_a_scope]
  a flag that holds 2 is not false:
    change: {"all_of({test, negate(doubt)})": "test"}
    tests: [test_an_unreadable_value_admits_no_row, test_12_an_unreadable_value_never_widens_a_scope]
    engine: mariadb
  a scope orders text against a number as text:
    change: {"call(builtin(\"to_number\", \"s\"), {column})": "column"}
    tests: [test_text_is_ordered_against_a_number_as_the_number_that_it_spells]
  SQLite converts for a column without a type:
    change: {"field.type == Type::untyped": "false"}
    tests: [test_sqlite_converts_nothing_for_a_scope_on_a_column_without_a_type]

src/bind/scopes.cpp:
  an unreadable deletion mark lifts a ban:
    change: {"if («stance.hides») unmarked": "false"}
    tests: [test_an_unreadable_link_or_deletion_mark_frees_no_row_of_a_ban]
  an unreadable link escapes none:
    change: {"any_of(doubts)": "truth(false)"}
    tests: [test_an_unreadable_link_or_deletion_mark_frees_no_row_of_a_ban]
  a scope reads a misread column:
    change: {"!field.misreading.empty()": "false"}
    tests: ["misread: a scope that reads it closes its resource"]

src/bind/path.cpp:
  a plan reads a misread column:
    change: {"field->misreading.empty()": "true"}
    tests: ["misread: a plan that names it is refused"]

src/sql/dialect.cpp:
  a flag that holds 2 is true:
    change: {"sql(traits.as_boolean, value)": "sql(\"($0 <> 0)\", value)"}
    tests: [test_an_unreadable_value_admits_no_row, test_12_an_unreadable_value_never_widens_a_scope]
    engine: mysql

src/policy/load_sample.cpp:
  row security may empty a table:
    change: {"!problem.empty()": "false"}
    tests: [test_a_table_whose_rows_row_security_withholds_does_not_load]
    engine: postgres

src/engine/sqlite/dialect.cpp:
  text in a number column counts as a number:
    change: {"return «is_loose_number(field)» ?": "false"}
    tests: [test_7_untidy_tables_give_the_models_rows]
