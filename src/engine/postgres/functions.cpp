#include "engine/postgres/engine.hpp"
#include "sql/shared_patterns.hpp"

// NOLINTBEGIN(cppcoreguidelines-macro-usage)
// PostgreSQL's cast raises an error for a numeric that is too large or too small for a double.
#define QG_BY_DOUBLE                                                                                           \
  " WITHIN GROUP (ORDER BY CASE WHEN abs(CAST($0 AS numeric)) BETWEEN 3e-324 AND 1.7976931348623157e308 THEN " \
  "CAST($0 AS float8) WHEN abs(CAST($0 AS numeric)) < 1 THEN 0 ELSE sign($0) * CAST('Infinity' AS float8) END)"
#define QG_IN_CALENDAR "$0 BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999'"
#define QG_PG_MONTHS                                                                                  \
  "(extract(year FROM $1) - extract(year FROM $0)) * 1200 + (extract(month FROM $1) - extract(month " \
  "FROM $0)) * 100 + extract(day FROM $1) - extract(day FROM $0)"
#define QG_PG_MIDNIGHT "CAST(CASE WHEN $0 BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN $0 END AS timestamp)"
// NOLINTEND(cppcoreguidelines-macro-usage)

// Regular expressions and searches run under the C collation, since they fail under one that ignores case or accents.
namespace querygate::postgres {

// clang-format off
constexpr FunctionSql function_sql = spell_functions({
  {"count", "count(*)", ""}, {"count", "count($0)", "x"}, {"count_distinct", "count(DISTINCT $0)"}, {"sum", "sum($0)"},
  {"avg", "avg($0)"}, {"min", "min($0)"}, {"max", "max($0)"}, {"median", "percentile_cont(0.5)" QG_BY_DOUBLE},
  {"percentile", "percentile_cont($1)" QG_BY_DOUBLE}, {"stddev", "stddev_samp($0)"},
  {"join_text", "string_agg($0, ', ' ORDER BY CAST($0 AS text) COLLATE \"C\")"},

  {"row_number", "row_number()"}, {"rank", "rank()"}, {"dense_rank", "dense_rank()"},
  {"percent_rank", "percent_rank()"}, {"ntile", "ntile($0)"}, {"lag", "lag($0)", "a"}, {"lag", "lag($0, $1)", "ak"},
  {"lead", "lead($0)", "a"}, {"lead", "lead($0, $1)", "ak"}, {"first_value", "first_value($0)"},

  {"add", "($0 + $1)"}, {"subtract", "($0 - $1)"}, {"multiply", "($0 * $1)"}, {"divide", "($0 / nullif($1, 0))"},
  {"modulo", "mod($0, nullif($1, 0))"}, {"abs", "abs($0)"}, {"round", "round($0)", "n"},
  {"round", "round($0, $1)", "nk"}, {"floor", "floor($0)"}, {"ceil", "ceil($0)"}, {"power", QG_POWER},
  {"sqrt", "CASE WHEN $0 >= 0 THEN sqrt($0) END"}, {"ln", "CASE WHEN $0 > 0 THEN ln($0) END"},
  {"exp", "CASE WHEN $0 > -69 AND $0 < 69 THEN exp($0) END"},

  {"coalesce", "coalesce($*)"}, {"nullif", "nullif($0, $1)"},
  {"greatest", "CASE WHEN $0 >= $1 THEN $0 WHEN $0 < $1 THEN $1 END"},
  {"least", "CASE WHEN $0 <= $1 THEN $0 WHEN $0 > $1 THEN $1 END"},

  {"concat", "CASE WHEN num_nulls($*) = 0 THEN concat($*) END"}, {"length", "CASE WHEN jsonb_typeof($0) = 'array' THEN jsonb_array_length($0) END", "j"},
  {"json_key", "$0"}, {"length", "length($0)"}, {"lower", "lower($0)"},
  {"upper", "upper($0)"}, {"trim", "trim($0)"}, {"substring", "CASE WHEN $1 >= 1 THEN substr($0, $1) END", "si"},
  {"substring", "CASE WHEN $1 >= 1 AND $2 >= 0 THEN substr($0, $1, $2) END", "sii"},
  {"position", "strpos($0 COLLATE \"C\", $1 COLLATE \"C\")"},
  {"replace", "CASE WHEN CAST(length($0) AS bigint) * length($2) <= 1000000 THEN "
   "replace($0 COLLATE \"C\", $1 COLLATE \"C\", $2 COLLATE \"C\") COLLATE \"default\" END"},

  {"now", "$0"}, {"today", "$0"}, {"year", "extract(year FROM $0)"}, {"quarter", "extract(quarter FROM $0)"},
  {"month", "extract(month FROM $0)"}, {"week", "extract(week FROM $0)"}, {"day", "extract(day FROM $0)"},
  {"day_of_week", "extract(isodow FROM $0)"}, {"day_of_year", "extract(doy FROM $0)"},
  {"hour", "extract(hour FROM $0)"}, {"minute", "extract(minute FROM $0)"},
  {"second", "floor(extract(second FROM $0))"}, {"start_of_hour", "date_trunc('hour', $0)"},
  {"start_of_week", "CAST(date_trunc('week', " QG_PG_MIDNIGHT ") AS date)"},
  {"start_of_month", "CAST(date_trunc('month', " QG_PG_MIDNIGHT ") AS date)"},
  {"start_of_quarter", "CAST(date_trunc('quarter', " QG_PG_MIDNIGHT ") AS date)"},
  {"start_of_year", "CAST(date_trunc('year', " QG_PG_MIDNIGHT ") AS date)"},
  {"days_between", "CASE WHEN isfinite($0) AND isfinite($1) THEN $1 - $0 END"},
  {"months_between", "trunc((" QG_PG_MONTHS ") / 100)"}, {"years_between", "trunc((" QG_PG_MONTHS ") / 1200)"},
  {"seconds_between", "(extract(epoch FROM $1) - extract(epoch FROM $0))"},
  {"add_days", "CASE WHEN " QG_IN_CALENDAR " AND abs($1) <= 1000000 THEN $0 + $1 END", "Di"},
  {"add_days", "CASE WHEN " QG_IN_CALENDAR " AND abs($1) <= 1000000 THEN $0 + make_interval(days => $1) END", "wi"},
  {"add_months", "CASE WHEN " QG_IN_CALENDAR
   " AND abs($1) <= 50000 THEN CAST($0 + make_interval(months => $1) AS date) END", "Di"},
  {"add_months", "CASE WHEN " QG_IN_CALENDAR " AND abs($1) <= 50000 THEN $0 + make_interval(months => $1) END", "wi"},
  {"add_seconds", "CASE WHEN " QG_IN_CALENDAR " THEN $0 + make_interval(secs => $1) END"},
  {"from_unix", "CASE WHEN $0 BETWEEN -62135596800 AND 253402300799 THEN to_timestamp($0) END"},

  {"to_seconds", "$0"}, {"to_integer", "trunc($0)", "n"},
  {"to_integer", "CASE WHEN $0 COLLATE \"C\" ~ '(?s)^-?[0-9]{1,18}(?!.)' THEN CAST($0 AS bigint) END", "s"},
  {"to_number", "$0", "N"},
  {"to_number", "CASE WHEN $0 COLLATE \"C\" ~ " QG_NUMBER_TEXT " THEN CAST($0 AS numeric) END", "s"},
  {"to_string", "$0", "s"}, {"to_string", "CAST($0 AS text)", "I"}, {"to_string", "CAST($0 AS text)", "u"},
  {"to_string", "CAST($0 AS text)", "d"},
  {"to_date", "CASE WHEN $0 COLLATE \"C\" ~ " QG_STAMP_TEXT " THEN CAST(left($0, 10) AS date) END", "s"},
  {"to_date", "$0", "d"},
  {"to_datetime", "CASE WHEN $0 COLLATE \"C\" ~ " QG_STAMP_TEXT " THEN CAST($0 AS timestamptz) END", "s"},
  {"to_datetime", "$0", "t"},

  {"text_to_boolean", "CASE WHEN lower($0) IN ('1', 'true', 't') THEN true WHEN lower($0) IN ('0', 'false', 'f') THEN false END"},
  {"text_to_time", "CASE WHEN $0 COLLATE \"C\" ~ '(?s)^" QG_CLOCK_TEXT "(?!.)' THEN CAST($0 AS time) END"},
  {"text_to_uuid", "CASE WHEN lower($0 COLLATE \"C\") ~ " QG_UUID_TEXT " THEN CAST($0 AS uuid) END"},
  {"stored_number", declined}, {"untyped_to_text", declined}, {"date_of", "CAST($0 AS date)"},
  {"midnight", "CASE WHEN $0 < '200000-01-01' THEN CAST($0 AS timestamptz) END"},
  {"in_calendar", "CASE WHEN " QG_IN_CALENDAR " THEN $0 END"},
  {"bounded", "CASE WHEN $0 BETWEEN -1e30 AND 1e30 THEN $0 END"}, {"wide_integer", "CAST($0 AS numeric)"},
  {"wide_number", "CAST($0 AS numeric)"},
  {"small_integer", "CASE WHEN $0 BETWEEN -1000000000 AND 1000000000 THEN CAST($0 AS integer) END"},
  {"mask_email", "CASE WHEN strpos(substr($0, 2) COLLATE \"C\", '@') > 0 THEN left($0, 1) || '***' || "
   "right($0, strpos(reverse($0) COLLATE \"C\", '@')) WHEN $0 IS NOT NULL THEN '***' END"},
  {"mask_last_4", "CASE WHEN length($0) > 4 THEN '****' || right($0, 4) WHEN $0 IS NOT NULL THEN '****' END"},
  {"holds", "CASE WHEN jsonb_typeof($0) = 'array' THEN $0 @> CAST($1 AS jsonb) END"},
  {"recollated", "($0 COLLATE \"default\")"}, {"as_double", declined}, {"distance", "($0 <=> $1)"},
});
// clang-format on

}  // namespace querygate::postgres
