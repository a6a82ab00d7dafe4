#include "engine/mysql/engine.hpp"
#include "sql/shared_patterns.hpp"

// MySQL and MariaDB. `(?-i)` keeps a collation from making a regular expression ignore case.
// The result of `json_type` is compared with bytes, since its collation clashes with that of some databases.
namespace querygate::mysql {

// The values on either side of the wanted place, each weighted by how near it is.
// NOLINTNEXTLINE(cppcoreguidelines-macro-usage)
#define QG_MYSQL_PERCENTILE(distance) "sum(CASE WHEN " distance " < 1 THEN CAST($0 AS DOUBLE) * (1 - " distance ") END)"

// clang-format off
constexpr FunctionSql function_sql = spell_functions({
  {"count", "count(*)", ""}, {"count", "count($0)", "x"},
  // MySQL counts a null that is made of parameters alone as a distinct value.
  {"count_distinct", "least(count(DISTINCT $0), count($0))"},
  {"sum", "sum($0)"}, {"avg", "avg($0)"}, {"min", "min($0)"}, {"max", "max($0)"},
  // `rank_for_percentiles` adds two arguments: the value's place in its group, and the number of values there.
  {"median", QG_MYSQL_PERCENTILE("abs($1 - 1e0 - ($2 - 1) * 0.5e0)")},
  {"percentile", QG_MYSQL_PERCENTILE("abs($2 - 1e0 - ($3 - 1) * $1)")},
  {"stddev", "stddev_samp(CAST($0 AS DOUBLE))"},
  {"join_text", "group_concat($0 ORDER BY CAST($0 AS BINARY) SEPARATOR ', ')"},

  {"row_number", "row_number()"}, {"rank", "rank()"}, {"dense_rank", "dense_rank()"},
  {"percent_rank", "percent_rank()"}, {"ntile", "ntile($0)"}, {"lag", "lag($0)", "a"}, {"lag", "lag($0, $1)", "ak"},
  {"lead", "lead($0)", "a"}, {"lead", "lead($0, $1)", "ak"}, {"first_value", "first_value($0)"},

  {"add", "($0 + $1)"}, {"subtract", "($0 - $1)"}, {"multiply", "($0 * $1)"},
  {"divide", "CASE WHEN abs($1) > 1e-200 THEN CAST($0 AS DOUBLE) / $1 END"},
  // MariaDB's remainder can be a negative zero, which equals no zero.
  {"modulo", "(mod($0, $1) + 0)"},
  {"abs", "abs($0)"}, {"round", "round(CAST($0 AS DECIMAL(65, 30)))", "n"},
  {"round", "round(CAST($0 AS DECIMAL(65, 30)), $1)", "nk"}, {"floor", "floor($0)"}, {"ceil", "ceil($0)"},
  {"power", QG_POWER}, {"sqrt", "CASE WHEN $0 >= 0 THEN sqrt($0) END"}, {"ln", "CASE WHEN $0 > 0 THEN ln($0) END"},
  {"exp", "CASE WHEN $0 > -69 AND $0 < 69 THEN exp($0) END"},

  {"coalesce", "coalesce($*)"}, {"nullif", "CASE WHEN $0 = $1 THEN NULL ELSE $0 END"}, {"greatest", "greatest($0, $1)"},
  {"least", "least($0, $1)"},

  {"length", "CASE WHEN NOT json_valid($0) THEN NULL WHEN json_type($0) = _binary'ARRAY' THEN json_length($0) END", "j"},
  {"json_key", "$0"},
  {"concat", "concat($*)"}, {"length", "char_length($0)"}, {"lower", "lower($0)"}, {"upper", "upper($0)"},
  {"trim", "trim($0)"}, {"substring", "CASE WHEN $1 >= 1 THEN substr($0, $1) END", "si"},
  {"substring", "CASE WHEN $1 >= 1 AND $2 >= 0 THEN substr($0, $1, $2) END", "sii"},
  {"position", "locate(CONVERT($1 USING utf8mb4) COLLATE utf8mb4_bin, CONVERT($0 USING utf8mb4) COLLATE utf8mb4_bin)"},
  {"replace", "CASE WHEN char_length($0) * char_length($2) <= 1000000 THEN replace($0, $1, $2) END"},

  {"now", "$0"}, {"today", "$0"}, {"year", "year($0)"}, {"quarter", "quarter($0)"}, {"month", "month($0)"},
  {"week", "week($0, 3)"}, {"day", "dayofmonth($0)"}, {"day_of_week", "(weekday($0) + 1)"},
  {"day_of_year", "dayofyear($0)"}, {"hour", "hour($0)"}, {"minute", "minute($0)"}, {"second", "second($0)"},
  {"start_of_hour", "CAST(date_format($0, '%Y-%m-%d %H:00:00') AS DATETIME(6))"},
  {"start_of_week", "($0 - INTERVAL weekday($0) DAY)"}, {"start_of_month", "($0 - INTERVAL (dayofmonth($0) - 1) DAY)"},
  {"start_of_quarter", "($0 - INTERVAL (dayofyear($0) - 1) DAY + INTERVAL (quarter($0) - 1) QUARTER)"},
  {"start_of_year", "($0 - INTERVAL (dayofyear($0) - 1) DAY)"}, {"days_between", "datediff($1, $0)"},
  {"months_between", "timestampdiff(MONTH, $0, $1)"}, {"years_between", "timestampdiff(YEAR, $0, $1)"},
  {"seconds_between", "(timestampdiff(MICROSECOND, $0, $1) * 0.000001)"}, {"add_days", "($0 + INTERVAL $1 DAY)"},
  {"add_months", "($0 + INTERVAL $1 MONTH)"}, {"add_seconds", "($0 + INTERVAL $1 SECOND)"},
  {"from_unix", "CASE WHEN $0 BETWEEN -62135596800 AND 253402300799 THEN TIMESTAMP '1970-01-01 00:00:00.000000' + INTERVAL $0 SECOND END"},

  {"to_seconds", "$0"}, {"to_integer", "truncate($0, 0)", "n"},
  {"to_integer", "CASE WHEN $0 REGEXP '(?s)^-?[0-9]{1,18}(?!.)' THEN CAST($0 AS SIGNED) END", "s"},
  {"to_number", "$0", "N"}, {"to_number", "CASE WHEN $0 REGEXP " QG_NUMBER_TEXT " THEN CAST($0 AS DOUBLE) END", "s"},
  {"to_string", "$0", "s"}, {"to_string", "CAST(CAST($0 AS DECIMAL(65, 0)) AS CHAR)", "I"}, {"to_string", "$0", "u"},
  {"to_string", "CAST($0 AS CHAR)", "d"},
  {"to_date", "CASE WHEN $0 REGEXP '(?-i)' " QG_STAMP_TEXT " THEN CAST(left($0, 10) AS DATE) END", "s"},
  {"to_date", "$0", "d"},
  {"to_datetime", "CASE WHEN $0 REGEXP '(?-i)' " QG_STAMP_TEXT
   " THEN CAST(regexp_substr($0, '^.{10}(.[0-9:.]+)?') AS DATETIME(6)) - INTERVAL "
   "coalesce(time_to_sec(concat(replace(nullif(regexp_substr($0, '[+-][0-9]{2}:[0-9]{2}$'), ''), '+', ''), ':00')), 0) "
   "SECOND END", "s"},
  {"to_datetime", "$0", "t"},

  {"text_to_boolean", "CASE WHEN lower($0) IN ('1', 'true', 't') THEN 1 WHEN lower($0) IN ('0', 'false', 'f') THEN 0 END"},
  {"text_to_time", "CASE WHEN $0 REGEXP '(?s)^" QG_CLOCK_TEXT "(?!.)' THEN CAST($0 AS TIME(6)) END"},
  {"text_to_uuid", "CASE WHEN lower($0) REGEXP " QG_UUID_TEXT " THEN "
   "insert(insert(insert(insert(replace(lower($0), '-', ''), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-') END"},
  {"stored_number", declined}, {"untyped_to_text", declined}, {"date_of", "CAST($0 AS DATE)"},
  {"midnight", "CAST($0 AS DATETIME(6))"}, {"in_calendar", "CASE WHEN year($0) > 0 THEN $0 END"},
  {"bounded", "CASE WHEN $0 BETWEEN -1e30 AND 1e30 THEN $0 END"}, {"wide_integer", "CAST($0 AS DECIMAL(65, 0))"},
  // On MySQL a number may be held in a BIGINT. Adding a decimal zero widens that, and leaves other types as they are.
  {"wide_number", "($0 + CAST(0 AS DECIMAL))"},
  {"small_integer", "CASE WHEN $0 BETWEEN -1000000000 AND 1000000000 THEN CAST($0 AS SIGNED) END"},
  {"mask_email", "CASE WHEN char_length(substring_index($0, '@', -1)) + 1 < char_length($0) THEN "
   "concat(left($0, 1), '***@', substring_index($0, '@', -1)) WHEN $0 IS NOT NULL THEN '***' END"},
  {"mask_last_4", "CASE WHEN char_length($0) > 4 THEN concat('****', right($0, 4)) WHEN $0 IS NOT NULL THEN '****' END"},
  {"holds", "CASE WHEN NOT json_valid($0) THEN NULL WHEN json_type($0) = _binary'ARRAY' THEN json_overlaps($0, $1) END"},
  {"recollated", "CAST($0 AS CHAR)"}, {"as_double", declined}, {"distance", declined},
});
// clang-format on

}  // namespace querygate::mysql
