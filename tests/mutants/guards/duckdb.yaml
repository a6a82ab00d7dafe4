# DuckDB and Parquet. guard.py gives the format.

src/engine/duckdb/instance.cpp:
  DuckDB is not locked down:
    change: {"return «lock_down(is_folder)»": "Status(Done{})"}
    tests: [test_a_view_reads_no_other_file, test_the_settings_are_bounded_and_locked]
    engine: duckdb
  a replaced DuckDB file goes unnoticed:
    change: {"stamp_of(each.first) == each.second": "true"}
    tests: [test_a_replaced_file_is_read_at_once, test_new_and_replaced_files_are_read_at_once]
    engine: duckdb

src/engine/duckdb/parquet_folder.cpp:
  a link to Parquet outside the source is followed:
    change: {"entry.is_symlink()": "false"}
    tests: [test_a_link_leads_nowhere]
    engine: duckdb
  any digits make a Parquet partition a number:
    change: {"std::to_string(parse_integer(value).value_or(0)) == value": "value != \"x\""}
    tests: [test_partitions_that_are_one_number_stay_apart]
    engine: duckdb
  a Parquet file's name is a pattern:
    change: {"c == '*'": "false"}
    tests: [test_a_files_name_is_no_pattern_and_no_sql]
    engine: duckdb

src/engine/duckdb/connection.cpp:
  DuckDB runs a scope on a retyped column:
    change: {"statement.type_checks.empty()": "true"}
    tests: [test_such_a_partition_widens_no_running_scope]
    engine: duckdb

src/engine/duckdb/dialect.cpp:
  a DuckDB column keeps its collation:
    change: {"field.native == Native::text": "false"}
    tests: [test_scopes_compare_bytes]
    engine: duckdb
