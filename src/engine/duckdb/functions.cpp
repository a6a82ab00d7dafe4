#include "engine/duckdb/engine.hpp"
#include "sql/shared_patterns.hpp"

// The dialect gives numbers their types, and guards the aggregates that can overflow. DuckDB computes a branch of CASE
// only for the rows that take it. Its regular expressions have no lookahead, so a cast finds the days that do not
// exist.

// NOLINTBEGIN(cppcoreguidelines-macro-usage)
#define QG_DUCKDB_STAMP                                                                                              \
  "regexp_full_match($0, '([1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])-[0-9]{2}-[0-9]{2}([T ]" QG_CLOCK_TEXT \
  "(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?')"
#define QG_DUCKDB_IN_CALENDAR "year($0) BETWEEN 1 AND 9999"
// Without the cast, the planner would truncate the column's extreme values, and fail on them.
#define QG_DUCKDB_START(period) \
  "CASE WHEN year($0) BETWEEN -200000 AND 200000 THEN date_trunc('" period "', TRY_CAST($0 AS TIMESTAMP)) END"
#define QG_DUCKDB_MONTHS "(year($1) - year($0)) * 1200 + (month($1) - month($0)) * 100 + day($1) - day($0)"
#define QG_DUCKDB_IS_LIST "CASE WHEN json_valid($0) THEN json_type($0) = 'ARRAY' END"
// NOLINTEND(cppcoreguidelines-macro-usage)

namespace querygate::duckdb {

// clang-format off
constexpr FunctionSql function_sql = spell_functions({
  {"count", "count(*)", ""}, {"count", "count($0)", "x"}, {"count_distinct", "count(DISTINCT $0)"}, {"sum", "sum($0)"},
  {"avg", "avg($0)"}, {"min", "min($0)"}, {"max", "max($0)"}, {"median", "quantile_cont(CAST($0 AS DOUBLE), 0.5)"},
  {"percentile", "quantile_cont(CAST($0 AS DOUBLE), $1)"}, {"stddev", "stddev_samp($0)"},
  {"join_text", "string_agg($0, ', ' ORDER BY $0)"},

  {"row_number", "row_number()"}, {"rank", "rank()"}, {"dense_rank", "dense_rank()"},
  {"percent_rank", "percent_rank()"}, {"ntile", "ntile($0)"}, {"lag", "lag($*)"}, {"lead", "lead($*)"},
  {"first_value", "first_value($0)"},

  {"add", "($0 + $1)"}, {"subtract", "($0 - $1)"}, {"multiply", "($0 * $1)"},
  {"divide", "(CAST($0 AS DOUBLE) / nullif(CAST($1 AS DOUBLE), 0))"}, {"modulo", "($0 % nullif($1, 0))"},
  {"abs", "abs($0)"}, {"round", "round($*)"}, {"floor", "floor($0)"}, {"ceil", "ceil($0)"},
  {"power", "CASE WHEN CAST($0 AS DOUBLE) = 0 THEN CASE sign($1) WHEN 1 THEN 0e0 WHEN 0 THEN 1e0 END "
            "WHEN abs(power($0, $1)) BETWEEN exp(-69) AND exp(69) THEN power($0, $1) END"},
  {"sqrt", "CASE WHEN $0 >= 0e0 THEN sqrt($0) END"}, {"ln", "CASE WHEN $0 > 0e0 THEN ln($0) END"},
  {"exp", "CASE WHEN $0 > -69e0 AND $0 < 69e0 THEN exp($0) END"},

  {"coalesce", "coalesce($*)"}, {"nullif", "nullif($0, $1)"},
  {"greatest", "CASE WHEN $0 >= $1 THEN $0 WHEN $0 < $1 THEN $1 END"},
  {"least", "CASE WHEN $0 <= $1 THEN $0 WHEN $0 > $1 THEN $1 END"},

  {"concat", "concat($*)"}, {"json_key", "$0"},
  {"length", "CASE WHEN " QG_DUCKDB_IS_LIST " THEN CAST(json_array_length($0) AS BIGINT) END", "j"},
  {"length", "length($0)"}, {"lower", "lower($0)"}, {"upper", "replace(upper($0), 'ẞ', 'ß')"},
  {"trim", "trim($0, ' ')"}, {"substring", "CASE WHEN $1 >= 1 THEN substring($0, $1) END", "si"},
  {"substring", "CASE WHEN $1 >= 1 AND $2 >= 0 THEN substring($0, $1, $2) END"}, {"position", "strpos($0, $1)"},
  {"replace", "CASE WHEN length($0) * length($2) <= 1000000 THEN replace($0, $1, $2) END"},

  {"now", "$0"}, {"today", "$0"}, {"year", "year($0)"}, {"quarter", "quarter($0)"}, {"month", "month($0)"},
  {"week", "week(TRY_CAST($0 AS TIMESTAMP))"}, {"day", "day($0)"}, {"day_of_week", "isodow($0)"}, {"day_of_year", "dayofyear($0)"},
  {"hour", "hour($0)"}, {"minute", "minute($0)"}, {"second", "second($0)"},
  {"start_of_hour", QG_DUCKDB_START("hour")}, {"start_of_week", "CAST(" QG_DUCKDB_START("week") " AS DATE)"},
  {"start_of_month", "CAST(" QG_DUCKDB_START("month") " AS DATE)"},
  {"start_of_quarter", "CAST(" QG_DUCKDB_START("quarter") " AS DATE)"},
  {"start_of_year", "CAST(" QG_DUCKDB_START("year") " AS DATE)"},
  {"days_between", "CASE WHEN isfinite($0) AND isfinite($1) THEN $1 - $0 END"},
  {"months_between", "((" QG_DUCKDB_MONTHS ") // 100)"}, {"years_between", "((" QG_DUCKDB_MONTHS ") // 1200)"},
  {"seconds_between", "(CAST(CAST(epoch_us($1) AS HUGEINT) - epoch_us($0) AS DECIMAL(20, 0)) * 0.000001)"},
  {"add_days", "CASE WHEN " QG_DUCKDB_IN_CALENDAR " AND abs($1) <= 4000000 THEN $0 + $1 END", "Di"},
  {"add_days", "CASE WHEN " QG_DUCKDB_IN_CALENDAR " AND abs($1) <= 4000000 THEN $0 + to_days($1) END", "wi"},
  {"add_months", "CASE WHEN " QG_DUCKDB_IN_CALENDAR " AND abs($1) <= 120000 THEN CAST($0 + to_months($1) AS DATE) END", "Di"},
  {"add_months", "CASE WHEN " QG_DUCKDB_IN_CALENDAR " AND abs($1) <= 120000 THEN $0 + to_months($1) END", "wi"},
  {"add_seconds", "CASE WHEN " QG_DUCKDB_IN_CALENDAR " THEN $0 + to_microseconds(CAST($1 AS BIGINT) * 1000000) END"},
  {"from_unix", "CASE WHEN $0 BETWEEN -62135596800 AND 253402300799 THEN make_timestamp(TRY_CAST($0 AS BIGINT) * 1000000) END"},

  {"to_seconds", "$0"}, {"to_integer", "trunc($0)", "n"},
  {"to_integer", "CASE WHEN regexp_full_match($0, '-?[0-9]{1,18}') THEN TRY_CAST($0 AS BIGINT) END", "s"},
  {"to_number", "$0", "N"},
  {"to_number", "CASE WHEN regexp_full_match($0, '[+-]?([0-9]{1,30}([.][0-9]{0,30})?|[.][0-9]{1,30})([eE][+-]?[0-9]{1,2})?') "
                "THEN TRY_CAST($0 AS DOUBLE) END"},
  {"to_string", "$0", "s"}, {"to_string", "CAST($0 AS VARCHAR)"},
  {"to_date", "CASE WHEN " QG_DUCKDB_STAMP " THEN TRY_CAST(left($0, 10) AS DATE) END", "s"}, {"to_date", "$0"},
  {"to_datetime", "CASE WHEN " QG_DUCKDB_STAMP " THEN TRY_CAST(regexp_extract($0, '^.{10}(.[0-9:.]+)?') AS TIMESTAMP) - "
                  "coalesce(TRY_CAST(ltrim(regexp_extract($0, ':.*([+-]..:..)', 1), '+') || ':00' AS INTERVAL), to_days(0)) END", "s"},
  {"to_datetime", "$0"},

  {"text_to_boolean", "CASE WHEN lower($0) IN ('1', 'true', 't') THEN true WHEN lower($0) IN ('0', 'false', 'f') THEN false END"},
  {"text_to_time", "CASE WHEN regexp_full_match($0, '" QG_CLOCK_TEXT "') THEN TRY_CAST($0 AS TIME) END"},
  {"text_to_uuid", "CASE WHEN regexp_full_match($0, '(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32}') "
                   "THEN CAST(TRY_CAST($0 AS UUID) AS VARCHAR) END"},
  {"date_of", "CAST($0 AS DATE)"}, {"midnight", "TRY_CAST($0 AS TIMESTAMP)"},
  {"in_calendar", "CASE WHEN " QG_DUCKDB_IN_CALENDAR " THEN $0 END"},
  {"bounded", "CASE WHEN $0 BETWEEN -9.999999999999999e29 AND 9.999999999999999e29 THEN $0 END"},
  {"wide_integer", "$0"}, {"wide_number", "$0"},
  {"small_integer", "CASE WHEN $0 BETWEEN -1e9 AND 1e9 THEN TRY_CAST($0 AS INTEGER) END"},
  {"mask_email", "CASE WHEN contains(substring($0, 2), '@') THEN left($0, 1) || '***' || regexp_extract($0, '@[^@]*\\z') "
                 "WHEN $0 IS NOT NULL THEN '***' END"},
  {"mask_last_4", "CASE WHEN length($0) > 4 THEN '****' || right($0, 4) WHEN $0 IS NOT NULL THEN '****' END"},
  {"holds", "CASE WHEN " QG_DUCKDB_IS_LIST " THEN len(list_filter(json_extract($0, '$[*]'), lambda item: "
            "CAST(item AS VARCHAR) = CAST(json($1) AS VARCHAR) OR "
            "TRY_CAST(CAST(item AS VARCHAR) AS DECIMAL(38, 12)) = TRY_CAST($1 AS DECIMAL(38, 12)))) > 0 END"},
  {"as_double", "CAST($0 AS DOUBLE)"},
  // A list of another length, or with a null, has no distance. Nor has a vector of zeros, to which DuckDB gives one.
  {"distance", "list_transform([TRY_CAST($0 AS FLOAT[])], lambda v: try(CASE WHEN list_inner_product(v, v) > 0 THEN "
               "list_cosine_distance(v, CAST($1 AS FLOAT[])) END))[1]"},
  {"stored_number", declined}, {"untyped_to_text", declined}, {"recollated", declined},
});
// clang-format on

}  // namespace querygate::duckdb
