#include "engine/sqlite/engine.hpp"
#include "sql/shared_patterns.hpp"

// The `qg_` functions are our own, and extension.hpp lists them.
namespace querygate::sqlite {

// clang-format off
constexpr FunctionSql function_sql = spell_functions({
  {"count", "count(*)", ""}, {"count", "count($0)", "x"}, {"count_distinct", "count(DISTINCT $0)"},
  {"sum", "qg_sum($0)"}, {"avg", "qg_avg($0)"}, {"min", "min($0)"}, {"max", "max($0)"},
  {"median", "qg_percentile($0, 0.5)"}, {"percentile", "qg_percentile($0, $1)"}, {"stddev", "qg_stddev($0)"},
  {"join_text", "qg_join_text($0)"},

  {"row_number", "row_number()"}, {"rank", "rank()"}, {"dense_rank", "dense_rank()"},
  {"percent_rank", "percent_rank()"}, {"ntile", "ntile($0)"}, {"lag", "lag($0)", "a"}, {"lag", "lag($0, $1)", "ak"},
  {"lead", "lead($0)", "a"}, {"lead", "lead($0, $1)", "ak"}, {"first_value", "first_value($0)"},

  {"add", "qg_add($0, $1)"}, {"subtract", "qg_subtract($0, $1)"}, {"multiply", "qg_multiply($0, $1)"},
  {"divide", "qg_divide($0, $1)"}, {"modulo", "qg_modulo($0, $1)"}, {"abs", "qg_abs($0)"},
  {"round", "qg_round($0, 0)", "n"}, {"round", "qg_round($0, $1)", "nk"}, {"floor", "floor($0)"}, {"ceil", "ceil($0)"},
  {"power", QG_POWER}, {"sqrt", "CASE WHEN $0 >= 0 THEN sqrt($0) END"}, {"ln", "CASE WHEN $0 > 0 THEN ln($0) END"},
  {"exp", "CASE WHEN $0 > -69 AND $0 < 69 THEN exp($0) END"},

  {"coalesce", "coalesce($*)"}, {"nullif", "nullif($0, $1)"}, {"greatest", "max($0, $1)"}, {"least", "min($0, $1)"},

  {"length", "CASE WHEN NOT json_valid($0) THEN NULL WHEN json_type($0) = 'array' THEN json_array_length($0) END", "j"},
  {"json_key", "$0"},
  {"concat", "qg_concat($*)"}, {"length", "length($0)"}, {"lower", "qg_lower($0)"}, {"upper", "qg_upper($0)"},
  {"trim", "trim($0)"}, {"substring", "CASE WHEN $1 >= 1 THEN substr($0, $1) END", "si"},
  {"substring", "CASE WHEN $1 >= 1 AND $2 >= 0 THEN substr($0, $1, $2) END", "sii"},
  {"position", "qg_position($0, $1)"},
  {"replace", "CASE WHEN length($0) * length($2) <= 1000000 THEN qg_replace($0, $1, $2) END"},

  {"now", "$0"}, {"today", "$0"}, {"year", "CAST(substr($0, 1, 4) AS INTEGER)"},
  {"quarter", "((substr($0, 6, 2) + 2) / 3)"}, {"month", "CAST(substr($0, 6, 2) AS INTEGER)"}, {"week", "qg_week($0)"},
  {"day", "CAST(substr($0, 9, 2) AS INTEGER)"}, {"day_of_week", "(qg_days_between(qg_start_of($0, 1), $0) + 1)"},
  {"day_of_year", "(qg_days_between(qg_start_of($0, 4), $0) + 1)"}, {"hour", "(qg_time_of_day($0) / 3600000000)", "w"},
  {"hour", "CAST(substr($0, 1, 2) AS INTEGER)", "T"}, {"minute", "(qg_time_of_day($0) / 60000000 % 60)", "w"},
  {"minute", "CAST(substr($0, 4, 2) AS INTEGER)", "T"}, {"second", "(qg_time_of_day($0) / 1000000 % 60)", "w"},
  {"second", "CAST(substr($0, 7, 2) AS INTEGER)", "T"}, {"start_of_hour", "($0 - qg_time_of_day($0) % 3600000000)"},
  {"start_of_week", "qg_start_of($0, 1)"}, {"start_of_month", "qg_start_of($0, 2)"},
  {"start_of_quarter", "qg_start_of($0, 3)"}, {"start_of_year", "qg_start_of($0, 4)"},
  {"days_between", "qg_days_between($0, $1)"}, {"months_between", "qg_months_between($0, $1)"},
  {"years_between", "(qg_months_between($0, $1) / 12)"}, {"seconds_between", "(($1 - $0) / 1000000.0)"},
  {"add_days", "qg_add_days($0, $1)"}, {"add_months", "qg_add_months($0, $1)"}, {"add_seconds", "($0 + $1 * 1000000)"},
  {"from_unix", "CASE WHEN $0 BETWEEN -62135596800 AND 253402300799 THEN CAST($0 AS INTEGER) * 1000000 END"},

  {"to_seconds", "$0"},
  {"to_integer", "trunc($0)", "n"}, {"to_integer", "qg_integer($0)", "s"}, {"to_number", "$0", "N"},
  {"to_number", "qg_number($0)", "s"}, {"to_string", "$0", "s"}, {"to_string", "qg_concat($0)", "I"},
  {"to_string", "$0", "u"}, {"to_string", "$0", "d"}, {"to_date", "qg_date($0)", "s"}, {"to_date", "$0", "d"},
  {"to_datetime", "qg_instant($0)", "s"}, {"to_datetime", "$0", "t"},

  {"text_to_boolean", "qg_boolean($0)"}, {"text_to_time", "qg_time($0)"}, {"text_to_uuid", "qg_uuid($0)"},
  // On SQLite every number sorts before every text. The plus keeps an index from serving this test.
  {"stored_number", "CASE WHEN +$0 < '' THEN $0 END"},
  {"untyped_to_text", "CAST($0 AS TEXT)"}, {"date_of", "qg_date_of($0)"}, {"midnight", "qg_instant($0)"},
  {"in_calendar", "qg_in_calendar($0)"}, {"bounded", "CASE WHEN $0 BETWEEN -1e30 AND 1e30 THEN $0 END"},
  {"holds", "CASE WHEN NOT json_valid($0) THEN NULL WHEN json_type($0) = 'array' THEN EXISTS (SELECT 1 FROM json_each($0) AS l "
   "WHERE l.atom = json_extract($1, '$') AND (l.type IN ('true', 'false')) = ($1 IN ('true', 'false'))) END"},
  {"wide_integer", "$0"}, {"wide_number", "$0"},
  {"small_integer", "CASE WHEN $0 BETWEEN -1000000000 AND 1000000000 THEN CAST($0 AS INTEGER) END"},
  {"mask_email", "qg_mask_email(CAST($0 AS TEXT))"}, {"mask_last_4", "qg_mask_last_4(CAST($0 AS TEXT))"},
  {"recollated", declined}, {"as_double", declined}, {"distance", "qg_distance($0, $1)"},
});
// clang-format on

}  // namespace querygate::sqlite
