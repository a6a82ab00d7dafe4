# A schema or a policy that changes under a running gate. guard.py gives the format.

src/policy/load_known_columns.cpp:
  a condition may read a retyped column:
    change: {"!field || !field->retyped": "true"}
    tests:
      - test_a_retyped_column_closes_its_conditions_until_it_is_changed_back
      - test_12_a_retyped_column_never_widens_a_scope
  a closed column can be read without its entry:
    change: {"!closed.contains(entry.path())": "true"}
    tests: [test_what_reads_a_closed_column_does_not_get_round_its_entry]
  the name of a column that left is free for another:
    change: {"!present.contains(column.name)": "false"}
    tests: [test_a_scope_whose_column_left_does_not_turn_to_an_exposed_name]

src/policy/load_rule.cpp:
  a new column takes over a scope:
    change: {"field->is_new": "false"}
    tests: [test_a_new_column_is_not_shown_and_takes_over_no_scope]

src/policy/load_degraded.cpp:
  any mistake is put down to the schema:
    change: {"!issue.of_schema": "false"}
    tests: [test_a_mistake_that_no_schema_explains_still_stops_a_start]
  a gate starts on the wrong database:
    change: {"finds_no_table(policy.error().issues, document.root)": "false"}
    tests: [test_an_empty_database_file]

src/bind/path.cpp:
  a term may read a retyped column:
    change: {"field && field->retyped": "false"}
    tests: [test_a_retyped_column_closes_its_units_and_terms_and_is_still_shown]

src/gate/live_pipeline.cpp:
  a changed schema goes unnoticed:
    change: {"old->schema_has_changed(stop)": "false"}
    tests:
      - test_a_server_notices_by_itself_takes_edits_and_recovers
      - test_12_a_dropped_or_renamed_column_never_widens_a_scope
  every request reads the catalog:
    change: {"!is_due()": "false"}
    tests: [test_refused_requests_do_not_each_read_the_catalog]

src/cli/invocation.cpp:
  check lets a degraded policy pass:
    change: {"std::move(hooks), «fit»)": "SchemaFit::partial"}
    tests: [test_query_answers_and_says_what_is_closed_while_check_fails]

src/cli/mcp.cpp:
  mcp ignores an edit of its policy:
    change: {"std::filesystem::is_regular_file(invocation.policy_file, unknown)": "false"}
    tests: [test_mcp_starts_degraded_and_keeps_its_policy_through_a_broken_edit]
