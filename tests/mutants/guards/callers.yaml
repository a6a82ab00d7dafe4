# What keeps one caller from hurting the others. guard.py gives the format.

src/engine/sqlite/quota.cpp:
  SQLite's allocations are not counted:
    change: {"!quota->memory.take(bytes - before)": "false"}
    tests: ["test_a_small_plan_cannot_take_much_memory[False]", test_a_stored_value_beyond_the_memory_limit_is_refused_by_sqlite]
  what an aggregate keeps is not counted:
    change: {"!quota->memory.take(static_cast<std::int64_t>(bytes))": "false"}
    tests: ["test_what_an_aggregate_keeps_is_counted[median]", "test_what_an_aggregate_keeps_is_counted[join_text]"]

src/engine/sqlite/counting_vfs.cpp:
  temporary files are not counted:
    change: {"!quota->temp.take(bytes - temp_file_of(file).bytes)": "false"}
    tests: [test_a_large_sort_spills_to_temporary_space_up_to_its_limit]

src/engine/sqlite/connection.cpp:
  no limit on memory if the host used SQLite first:
    change: {"&& «!count_sqlite_allocations()»": "false"}
    tests: ["test_a_small_plan_cannot_take_much_memory[True]"]

src/engine/socket.cpp:
  a session keeps the buffer of a huge row:
    change: {"bytes > huge_row_bytes": "false"}
    tests: [test_a_session_that_read_a_huge_row_is_not_kept]
    engine: postgres

src/gate/rows.cpp:
  a wide row is cut only once it is whole:
    change: {"read > 2 * roomy": "false"}
    tests: [test_many_long_documents_in_one_row_are_cut_as_they_are_read]

src/sql/write_cut.cpp:
  a server sends a long value whole:
    change: {"length > longest_server_value": "true"}
    tests: [test_a_server_sends_only_the_start_of_a_long_value]
    engine: postgres
  a value is cut before rows are compared by it:
    change: {"is_compared(plan_->select, output)": "false"}
    tests: [test_values_that_tell_rows_apart_stay_whole, test_a_sort_by_a_long_computed_value_goes_by_all_of_it]
    engine: postgres

src/engine/mysql/session_mark.cpp:
  KILL is tried once:
    change: {"i < «most_tries_for_server»": "1"}
    tests: ["test_the_kill_is_tried_again_until_it_reaches_the_server[mariadb]"]
    engine: mariadb
  KILL goes by the number in the greeting:
    change:
      "fmt::format(\"KILL CONNECTION coalesce(IS_USED_LOCK('{}'), 0)\", lock_)":
        "fmt::format(\"KILL CONNECTION {}\", connector.find<decltype(::mysql_thread_id)>(\"mysql_thread_id\")(other->handle()))"
    tests: ["test_a_stranger_with_the_sessions_number_is_left_alone[mariadb]"]
    engine: mariadb

src/auth/identity.cpp:
  a caller is its id alone:
    change: {"named || may_be_tenant": "false"}
    tests: [test_two_tenants_with_one_sub_have_their_own_limits, test_a_namesake_in_another_tenant_cannot_cancel_a_call]
    engine: postgres
  a role identifies a caller:
    change: {"!names_a_role(name)": "true"}
    tests: ["test_another_role_gives_no_fresh_limits[matched]"]
  a threshold identifies a caller:
    change: {"test->op != Operator::equal && test->op != Operator::in": "false"}
    tests: ["test_another_role_gives_no_fresh_limits[ranked]"]

src/auth/rate_limiter.cpp:
  an answer may pass the hour's rows:
    change: {"granted.*hourly[i].amount = «left»": "left > 0 ? most.*hourly[i].amount : left"}
    tests: [test_an_answer_stops_at_the_rows_that_are_left]
  running requests set no rows aside:
    change: {"left > 0 && «budget.reserved == 0»": "true", "Clock::now()) - «budget.reserved»": "std::int64_t{0}"}
    tests: [test_requests_at_once_get_the_hours_rows_and_no_more]
    engine: postgres

src/http/scheduler.cpp:
  a newcomer waits behind callers that were served:
    change: {"turns_.insert(«tasks->second.served» ?": "true"}
    tests: [test_a_newcomer_goes_before_a_caller_that_was_served]
    engine: postgres
  no worker is kept for a newcomer:
    change: {"2 * running_": "running_ + tasks.running"}
    tests: [test_eight_slow_callers_do_not_delay_a_quick_one]
    engine: postgres
