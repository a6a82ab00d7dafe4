# What bounds a run, and what it leaves behind. guard.py gives the format.
src/value/json_parse.cpp:
  a key may be repeated:
    change: {"key = «repeated_key(members)»": "nullptr"}
    tests: [test_5_unknown_and_repeated_keys_are_refused_anywhere]

src/syntax/tidy.cpp:
  a plan may have any size:
    change: {"text.size() > max_plan_bytes": "false"}
    tests: [test_at_and_past_a_limit]

src/bind/binder.cpp:
  a plan may expand to any size:
    change: {"weight > max_plan_weight": "weight > 2 * max_plan_weight"}
    tests: [test_a_term_that_is_written_out_may_have_50000_parts]
  a plan may read any number of tables:
    change: {"tables > max_plan_tables": "false"}
    tests: [test_at_and_past_a_limit]

src/tree/expr.cpp:
  a long text weighs as a short one:
    change: {"node.weight += «node.text_bytes» /": "std::size_t{0}"}
    tests: [test_a_long_value_counts_each_time_that_it_is_written_out, test_a_text_that_grows_from_step_to_step]

src/bind/condition.cpp:
  filters may have any size:
    change: {"++context.budget->nodes > limits.filter_nodes": "false"}
    tests: ["limits: filters with too many nodes", test_5_deep_and_huge_plans_are_refused]

src/bind/plan.cpp:
  no row cap:
    change: {"request.max_rows": "std::size_t{1000}"}
    tests: ["limits: the policy's row cap", test_11_pages_under_a_row_cap_add_up]
  no largest limit:
    change: {"plan.limit.value > most": "false"}
    tests: ["limits: the resource's largest limit"]

src/engine/sqlite/dialect.cpp:
  a number is written into the statement:
    change: {"return «bind(value)»;": "std::holds_alternative<std::int64_t>(value) ? Sql::digits(std::get<std::int64_t>(value)) : @"}
    tests: [test_4_plan_text_never_becomes_sql_text]

src/engine/sqlite/like.cpp:
  a long match on SQLite goes on past the deadline:
    change: {"tries % tries_per_look == 0": "false"}
    tests: ["test_sqlite_stops_within_a_row[timeout_ms-timeout-a pattern on a column]"]

src/engine/sqlite/extension.cpp:
  long texts on SQLite are made past the deadline:
    change: {"text->size() > long_text_bytes": "false"}
    tests: ["test_sqlite_stops_within_a_row[timeout_ms-timeout-functions in one row]"]

src/gate/rows.cpp:
  no byte budget:
    change: {"has_more_ = «bytes_ > max_bytes_»;": "false", "&& «bytes_ <= max_bytes_»;": "true"}
    tests: [test_11_the_byte_budget_holds]

src/gate/cursor.cpp:
  a cursor serves any caller:
    change: {"canonical(owner.caller.attributes()).dump()": "std::string()"}
    tests: ["limits: a cursor of another caller", "limits: a sealed cursor of another tenant", test_14_interleaved_callers_keep_their_own_authority]
  a cursor serves any plan:
    change: {"sha256(«plan.dump()» +": "std::string()"}
    tests: ["limits: a cursor of another plan"]

src/gate/seal.cpp:
  a cursor's seal is not checked:
    change: {"!run_siv(false, *this, tag, text)": "(@, text = \"[2, null]\", false)"}
    tests: ["limits: a sealed cursor of another tenant"]

src/gate/pipeline.cpp:
  a veto is ignored:
    change: {"!runtime_->hooks.approve(event)": "(@, false)"}
    tests: [Running.AVetoComesBeforeTheStatement]
  a failing hook is ignored:
    change: {"if («!observed»)": "false"}
    tests: [Running.AHookThatThrowsGivesNoRows]
  a failing audit file is ignored:
    change: {"; «!audited»)": "false"}
    tests: [test_12_no_rows_without_an_audit_record]
  a refusal is not audited:
    change: {"return «runtime_->audit->append(event)»": "event.error ? Status(Done{}) : @"}
    tests: [test_17_every_request_has_one_final_record]
  no cost guard:
    change: {"*cost <= max_cost": "true"}
    tests: [test_a_plan_estimated_above_max_cost_is_refused]
    engine: postgres

src/gate/audit_file.cpp:
  half an audit record will do:
    change: {"written >= 0 && torn_": "false"}
    tests: [test_a_write_that_is_cut_short_fails_the_request_and_spoils_no_later_record]
  anyone may read the audit file:
    change: {"S_IRUSR | S_IWUSR": "0644"}
    tests: [test_the_file_is_private]

src/export/csv.cpp:
  a formula stays one in CSV:
    change: {"guarded = «looks_like_formula(text)»": "false"}
    tests: [test_csv_is_safe_to_open_in_a_spreadsheet]

src/value/error.cpp:
  an agent is told the cause:
    change: {"{{\"error\", name(failure)}, {\"message\", «message»}}": "message + detail"}
    tests: [test_13_a_failure_in_the_database_discloses_nothing, test_no_reply_holds_sql_or_a_drivers_words]

src/engine/sqlite/connection.cpp:
  SQLite may write:
    change:
      "SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX": "SQLITE_OPEN_READWRITE"
      "\"PRAGMA query_only = 1\"": "\"PRAGMA query_only = 0\""
      "sqlite3_stmt_readonly(prepared) == 0": "false"
    tests: [test_10_the_connection_refuses_writes]
  SQLite may attach a file:
    change: {"action == SQLITE_ATTACH": "false"}
    tests: [test_sqlite_refuses_to_leave_its_file_or_change_its_session]

src/engine/postgres/connection.cpp:
  PostgreSQL may write:
    change: {"before(«apply_settings»,": "\"SELECT set_config('jit', 'off', $1), set_config('statement_timeout', $2, $1)\""}
    tests: [test_10_the_connection_refuses_writes, test_a_view_that_writes_is_refused]
    engine: postgres
  a stopped statement is not cancelled:
    change: {"else if («feed.deadline().over()»)": "false"}
    tests: [test_a_stopped_statement_ends_in_the_database]
    engine: postgres
  PostgreSQL has no timeout of its own:
    change: {"std::to_string(«timeout.count()»)": "30'000L"}
    tests: [test_the_server_enforces_the_timeout_when_querygate_is_gone]
    engine: postgres
  nothing stops a statement on PostgreSQL:
    change: {"else if («feed.deadline().over()»)": "false", "std::to_string(«timeout.count()»)": "30'000L"}
    tests: ["test_11_a_stopped_statement_stops_on_the_server[postgres-options0-timeout]"]
    engine: postgres

src/engine/mysql/connection.cpp:
  MariaDB runs a prepared subquery for the next caller:
    change: {"runs_once = «is_mariadb_»": "false"}
    tests: [test_a_repeated_statement_keeps_nothing_of_its_last_run]
    engine: mariadb
  MariaDB may write:
    change: {"\"SET SESSION TRANSACTION READ ONLY\"": "\"DO 0\""}
    tests: [test_10_the_connection_refuses_writes]
    engine: mariadb

src/engine/trino/literal.cpp:
  a quote ends a literal for Trino:
    change: {"if («code == '\\''»)": "false"}
    tests: [test_a_text_travels_as_one_literal]
  a backslash is an escape for Trino:
    change: {"code != '\\\\'": "true"}
    tests: [test_a_text_travels_as_one_literal]

src/engine/trino/client.cpp:
  Trino may scan any amount:
    change: {"max_scan_bytes_ > 0": "false"}
    tests: [test_the_limits_of_a_query_are_trinos_to_enforce]
  Trino's pages may end early:
    change: {"!reply[\"nextUri\"].is_null() || reply[\"stats\"][\"state\"].text() != \"FINISHED\"": "false"}
    tests: [test_pages_that_break_off_give_no_rows]

src/syntax/parse.cpp:
  unknown keys are ignored:
    change: {"std::ranges::count(keys, key) > 0 || std::ranges::count(more, key) > 0": "true"}
    tests: [test_5_unknown_and_repeated_keys_are_refused_anywhere]
