#include "bind/function.hpp"

// No pattern may raise an error, whatever the row: an optimiser can evaluate it before the scope, and the error would
// tell the caller about rows that it cannot see. The `qg_` functions are in engine/sqlite.

// Regular expressions end in `(?!.)`, since MySQL's `$` also matches before a last line break. `(?-i)`
// keeps its collation from making them ignore case. PostgreSQL has none under a collation that ignores anything.
// Macros, because only literals can be joined into a `Pattern`.
// NOLINTBEGIN(cppcoreguidelines-macro-usage)
#define QG_DATE_TEXT                                                                                     \
  "(?s)^(?!0000)([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|" \
  "02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)"
#define QG_CLOCK_TEXT "([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?"
#define QG_STAMP_TEXT "'" QG_DATE_TEXT "([T ]" QG_CLOCK_TEXT "(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?(?!.)'"
#define QG_NUMBER_TEXT "'(?s)^[+-]?([0-9]{1,30}([.][0-9]{0,30})?|[.][0-9]{1,30})([eE][+-]?[0-9]{1,2})?(?!.)'"
#define QG_UUID_TEXT "'(?s)^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32})(?!.)'"
// PostgreSQL's cast raises an error for a numeric that is too large or too small for a double.
#define QG_BY_DOUBLE                                                                                           \
  " WITHIN GROUP (ORDER BY CASE WHEN abs(CAST($0 AS numeric)) BETWEEN 3e-324 AND 1.7976931348623157e308 THEN " \
  "CAST($0 AS float8) WHEN abs(CAST($0 AS numeric)) < 1 THEN 0 ELSE sign($0) * CAST('Infinity' AS float8) END)"
#define QG_IN_CALENDAR "$0 BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999'"
#define QG_PG_MONTHS                                                                                  \
  "(extract(year FROM $1) - extract(year FROM $0)) * 1200 + (extract(month FROM $1) - extract(month " \
  "FROM $0)) * 100 + extract(day FROM $1) - extract(day FROM $0)"
#define QG_PG_MIDNIGHT "CAST(CASE WHEN $0 BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN $0 END AS timestamp)"
#define QG_POWER                                                                                              \
  "CASE WHEN $0 = 0 THEN CASE WHEN $1 > 0 THEN 0 WHEN $1 = 0 THEN 1 END WHEN ($0 > 0 OR $1 = floor($1)) AND " \
  "abs($1 * ln(abs(nullif($0, 0) * 1.0))) < 69 THEN power($0, $1) END"
// NOLINTEND(cppcoreguidelines-macro-usage)

namespace querygate {
namespace {

using enum FunctionKind;

consteval Function everywhere(std::string_view name, FunctionKind kind, std::string_view parameters, char result,
                              Pattern sql, std::string_view description) {
  return {name, kind, parameters, result, sql, sql, sql, description};
}

// Columns: name, kind, parameters, result, SQLite, PostgreSQL, MySQL and MariaDB, description.
// clang-format off
constexpr auto table = std::to_array<Function>({
  everywhere("count", aggregate, "", 'i', "count(*)", "Counts rows, or the values that are not null."),
  everywhere("count", aggregate, "x", 'i', "count($0)", ""),
  // MySQL counts a null that is made of parameters alone as a distinct value.
  {"count_distinct", aggregate, "a", 'i', "count(DISTINCT $0)", "count(DISTINCT $0)", "least(count(DISTINCT $0), count($0))",
   "Counts different values."},
  {"sum", aggregate, "N", 'n', "qg_sum($0)", "sum($0)", "sum($0)", "The total; null over no values."},
  {"avg", aggregate, "N", 'f', "qg_avg($0)", "avg($0)", "avg($0)", "The mean."},
  everywhere("min", aggregate, "a", 'a', "min($0)", "The least value."),
  everywhere("max", aggregate, "a", 'a', "max($0)", "The greatest value."),
  {"median", aggregate, "N", 'f', "qg_percentile($0, 0.5)", "percentile_cont(0.5)" QG_BY_DOUBLE, {},
   "The middle value, interpolated."},
  {"percentile", aggregate, "Np", 'f', "qg_percentile($0, $1)", "percentile_cont($1)" QG_BY_DOUBLE, {},
   "The value at a fraction from 0 to 1, interpolated."},
  {"stddev", aggregate, "N", 'f', "qg_stddev($0)", "stddev_samp($0)", "stddev_samp(CAST($0 AS DOUBLE))",
   "The sample standard deviation."},
  {"join_text", aggregate, "s", 's', "qg_join_text($0)", "string_agg($0, ', ' ORDER BY CAST($0 AS text) COLLATE \"C\")",
   "group_concat($0 ORDER BY CAST($0 AS BINARY) SEPARATOR ', ')", "The texts in byte order, joined by a comma and a space."},

  everywhere("row_number", window, "", 'i', "row_number()", "1, 2, 3 in the window's order."),
  everywhere("rank", window, "", 'i', "rank()", "Ties share a rank and leave a gap."),
  everywhere("dense_rank", window, "", 'i', "dense_rank()", "Ties share a rank and leave no gap."),
  everywhere("percent_rank", window, "", 'f', "percent_rank()", "(rank - 1) / (rows - 1)."),
  everywhere("ntile", window, "k", 'i', "ntile($0)", "Which of so many equal parts the row is in."),
  everywhere("lag", window, "a", 'a', "lag($0)", "The value one row, or count rows, earlier."),
  everywhere("lag", window, "ak", 'a', "lag($0, $1)", ""),
  everywhere("lead", window, "a", 'a', "lead($0)", "The value one row, or count rows, later."),
  everywhere("lead", window, "ak", 'a', "lead($0, $1)", ""),
  everywhere("first_value", window, "a", 'a', "first_value($0)", "The value in the window's first row."),

  {"add", scalar, "nn", 'n', "qg_add($0, $1)", "($0 + $1)", "($0 + $1)", "a + b."},
  {"subtract", scalar, "nn", 'n', "qg_subtract($0, $1)", "($0 - $1)", "($0 - $1)", "a - b."},
  {"multiply", scalar, "nn", 'n', "qg_multiply($0, $1)", "($0 * $1)", "($0 * $1)", "a * b."},
  {"divide", scalar, "nn", 'f', "qg_divide($0, $1)", "($0 / nullif($1, 0))",
   "CASE WHEN abs($1) > 1e-200 THEN CAST($0 AS DOUBLE) / $1 END", "Real division; null when b is 0."},
  // MariaDB's remainder can be a negative zero, which equals no zero.
  {"modulo", scalar, "nn", 'n', "qg_modulo($0, $1)", "mod($0, nullif($1, 0))", "(mod($0, $1) + 0)",
   "The remainder, with the sign of a; null when b is 0."},
  {"abs", scalar, "n", 'n', "qg_abs($0)", "abs($0)", "abs($0)", "The size without the sign."},
  {"round", scalar, "n", 'i', "qg_round($0, 0)", "round($0)", "round(CAST($0 AS DECIMAL(65, 30)))",
   "To count decimals, or none; halves go away from zero."},
  {"round", scalar, "nk", 'm', "qg_round($0, $1)", "round($0, $1)", "round(CAST($0 AS DECIMAL(65, 30)), $1)", ""},
  everywhere("floor", scalar, "n", 'i', "floor($0)", "Rounds down."),
  everywhere("ceil", scalar, "n", 'i', "ceil($0)", "Rounds up."),
  everywhere("power", scalar, "nn", 'f', QG_POWER, "a to the power b."),
  everywhere("sqrt", scalar, "n", 'f', "CASE WHEN $0 >= 0 THEN sqrt($0) END", "The square root."),
  everywhere("ln", scalar, "n", 'f', "CASE WHEN $0 > 0 THEN ln($0) END", "The natural logarithm."),
  everywhere("exp", scalar, "n", 'f', "CASE WHEN $0 > -69 AND $0 < 69 THEN exp($0) END", "e to the power a."),

  everywhere("coalesce", scalar, "aa+", 'a', "coalesce($*)", "The first value that is not null."),
  {"nullif", scalar, "aa", 'a', "nullif($0, $1)", "nullif($0, $1)", "CASE WHEN $0 = $1 THEN NULL ELSE $0 END",
   "Null when a equals b, otherwise a."},
  {"greatest", scalar, "aa", 'a', "max($0, $1)", "CASE WHEN $0 >= $1 THEN $0 WHEN $0 < $1 THEN $1 END", "greatest($0, $1)",
   "The greater value; null if either is."},
  {"least", scalar, "aa", 'a', "min($0, $1)", "CASE WHEN $0 <= $1 THEN $0 WHEN $0 > $1 THEN $1 END", "least($0, $1)",
   "The lesser value; null if either is."},

  {"concat", scalar, "ss+", 's', "qg_concat($*)", "CASE WHEN num_nulls($*) = 0 THEN concat($*) END", "concat($*)",
   "The texts in a row; null if any is."},
  {"length", scalar, "s", 'i', "length($0)", "length($0)", "char_length($0)", "The number of characters."},
  {"lower", scalar, "s", 's', "qg_lower($0)", "lower($0)", "lower($0)", "In lower case."},
  {"upper", scalar, "s", 's', "qg_upper($0)", "upper($0)", "upper($0)", "In upper case."},
  everywhere("trim", scalar, "s", 's', "trim($0)", "Without spaces at either end."),
  everywhere("substring", scalar, "si", 's', "CASE WHEN $1 >= 1 THEN substr($0, $1) END",
             "From a position (the first is 1), for so many characters or to the end."),
  everywhere("substring", scalar, "sii", 's', "CASE WHEN $1 >= 1 AND $2 >= 0 THEN substr($0, $1, $2) END", ""),
  {"position", scalar, "ss", 'i', "qg_position($0, $1)", "strpos($0 COLLATE \"C\", $1 COLLATE \"C\")",
   "locate(CONVERT($1 USING utf8mb4) COLLATE utf8mb4_bin, CONVERT($0 USING utf8mb4) COLLATE utf8mb4_bin)",
   "Where b starts in a, counting from 1; 0 if it is not there."},
  {"replace", scalar, "sss", 's', "CASE WHEN length($0) * length($2) <= 1000000 THEN qg_replace($0, $1, $2) END",
   "CASE WHEN CAST(length($0) AS bigint) * length($2) <= 1000000 THEN "
   "replace($0 COLLATE \"C\", $1 COLLATE \"C\", $2 COLLATE \"C\") COLLATE \"default\" END",
   "CASE WHEN char_length($0) * char_length($2) <= 1000000 THEN replace($0, $1, $2) END", "a with every b replaced by c."},

  everywhere("now", scalar, "", 't', "$0", "The current datetime."),
  everywhere("today", scalar, "", 'd', "$0", "The current date."),
  {"year", scalar, "d", 'i', "CAST(substr($0, 1, 4) AS INTEGER)", "extract(year FROM $0)", "year($0)", "Such as 2026."},
  {"quarter", scalar, "d", 'i', "((substr($0, 6, 2) + 2) / 3)", "extract(quarter FROM $0)", "quarter($0)", "1 to 4."},
  {"month", scalar, "d", 'i', "CAST(substr($0, 6, 2) AS INTEGER)", "extract(month FROM $0)", "month($0)", "1 to 12."},
  {"week", scalar, "d", 'i', "qg_week($0)", "extract(week FROM $0)", "week($0, 3)", "The ISO week, 1 to 53."},
  {"day", scalar, "d", 'i', "CAST(substr($0, 9, 2) AS INTEGER)", "extract(day FROM $0)", "dayofmonth($0)", "1 to 31."},
  {"day_of_week", scalar, "d", 'i', "(qg_days_between(qg_start_of($0, 1), $0) + 1)", "extract(isodow FROM $0)",
   "(weekday($0) + 1)", "Monday is 1 and Sunday 7."},
  {"day_of_year", scalar, "d", 'i', "(qg_days_between(qg_start_of($0, 4), $0) + 1)", "extract(doy FROM $0)", "dayofyear($0)",
   "1 to 366."},
  {"hour", scalar, "w", 'i', "(qg_time_of_day($0) / 3600000000)", "extract(hour FROM $0)", "hour($0)", "0 to 23."},
  {"hour", scalar, "T", 'i', "CAST(substr($0, 1, 2) AS INTEGER)", "extract(hour FROM $0)", "hour($0)", ""},
  {"minute", scalar, "w", 'i', "(qg_time_of_day($0) / 60000000 % 60)", "extract(minute FROM $0)", "minute($0)", "0 to 59."},
  {"minute", scalar, "T", 'i', "CAST(substr($0, 4, 2) AS INTEGER)", "extract(minute FROM $0)", "minute($0)", ""},
  {"second", scalar, "w", 'i', "(qg_time_of_day($0) / 1000000 % 60)", "floor(extract(second FROM $0))", "second($0)", "0 to 59."},
  {"second", scalar, "T", 'i', "CAST(substr($0, 7, 2) AS INTEGER)", "floor(extract(second FROM $0))", "second($0)", ""},
  {"start_of_hour", scalar, "w", 'w', "($0 - qg_time_of_day($0) % 3600000000)", "date_trunc('hour', $0)",
   "CAST(date_format($0, '%Y-%m-%d %H:00:00') AS DATETIME(6))", "The datetime at which its hour starts."},
  {"start_of_week", scalar, "d", 'd', "qg_start_of($0, 1)", "CAST(date_trunc('week', " QG_PG_MIDNIGHT ") AS date)",
   "($0 - INTERVAL weekday($0) DAY)", "The date of its Monday."},
  {"start_of_month", scalar, "d", 'd', "qg_start_of($0, 2)", "CAST(date_trunc('month', " QG_PG_MIDNIGHT ") AS date)",
   "($0 - INTERVAL (dayofmonth($0) - 1) DAY)", "The first date of its month."},
  {"start_of_quarter", scalar, "d", 'd', "qg_start_of($0, 3)", "CAST(date_trunc('quarter', " QG_PG_MIDNIGHT ") AS date)",
   "($0 - INTERVAL (dayofyear($0) - 1) DAY + INTERVAL (quarter($0) - 1) QUARTER)", "The first date of its quarter."},
  {"start_of_year", scalar, "d", 'd', "qg_start_of($0, 4)", "CAST(date_trunc('year', " QG_PG_MIDNIGHT ") AS date)",
   "($0 - INTERVAL (dayofyear($0) - 1) DAY)", "The first date of its year."},
  {"days_between", scalar, "dd", 'i', "qg_days_between($0, $1)", "CASE WHEN isfinite($0) AND isfinite($1) THEN $1 - $0 END",
   "datediff($1, $0)", "Calendar days from a to b."},
  {"months_between", scalar, "dd", 'i', "qg_months_between($0, $1)", "trunc((" QG_PG_MONTHS ") / 100)",
   "timestampdiff(MONTH, $0, $1)", "Whole months from a to b."},
  {"years_between", scalar, "dd", 'i', "(qg_months_between($0, $1) / 12)", "trunc((" QG_PG_MONTHS ") / 1200)",
   "timestampdiff(YEAR, $0, $1)", "Whole years from a to b, as for an age."},
  {"seconds_between", scalar, "tt", 'm', "(($1 - $0) / 1000000.0)", "(extract(epoch FROM $1) - extract(epoch FROM $0))",
   "(timestampdiff(MICROSECOND, $0, $1) * 0.000001)", "Seconds from a to b."},
  {"add_days", scalar, "Di", 'd', "qg_add_days($0, $1)",
   "CASE WHEN " QG_IN_CALENDAR " AND abs($1) <= 1000000 THEN $0 + $1 END", "($0 + INTERVAL $1 DAY)",
   "So many days later, or earlier if negative."},
  {"add_days", scalar, "wi", 'w', "qg_add_days($0, $1)",
   "CASE WHEN " QG_IN_CALENDAR " AND abs($1) <= 1000000 THEN $0 + make_interval(days => $1) END", "($0 + INTERVAL $1 DAY)", ""},
  {"add_months", scalar, "Di", 'd', "qg_add_months($0, $1)",
   "CASE WHEN " QG_IN_CALENDAR " AND abs($1) <= 50000 THEN CAST($0 + make_interval(months => $1) AS date) END",
   "($0 + INTERVAL $1 MONTH)", "So many months later, at most the month's last day."},
  {"add_months", scalar, "wi", 'w', "qg_add_months($0, $1)",
   "CASE WHEN " QG_IN_CALENDAR " AND abs($1) <= 50000 THEN $0 + make_interval(months => $1) END", "($0 + INTERVAL $1 MONTH)", ""},
  {"add_seconds", scalar, "ti", 't', "($0 + $1 * 1000000)", "CASE WHEN " QG_IN_CALENDAR " THEN $0 + make_interval(secs => $1) END",
   "($0 + INTERVAL $1 SECOND)", "So many seconds later, up to a billion."},
  {"from_unix", scalar, "I", 't', "CASE WHEN $0 BETWEEN -62135596800 AND 253402300799 THEN CAST($0 AS INTEGER) * 1000000 END",
   "CASE WHEN $0 BETWEEN -62135596800 AND 253402300799 THEN to_timestamp($0) END",
   "CASE WHEN $0 BETWEEN -62135596800 AND 253402300799 THEN TIMESTAMP '1970-01-01 00:00:00.000000' + INTERVAL $0 SECOND END",
   "The datetime of so many whole seconds since 1970."},

  {"to_integer", scalar, "n", 'i', "trunc($0)", "trunc($0)", "truncate($0, 0)",
   "Drops the fraction, or reads digits; null for other text."},
  {"to_integer", scalar, "s", 'i', "qg_integer($0)", "CASE WHEN $0 COLLATE \"C\" ~ '(?s)^-?[0-9]{1,18}(?!.)' THEN CAST($0 AS bigint) END",
   "CASE WHEN $0 REGEXP '(?s)^-?[0-9]{1,18}(?!.)' THEN CAST($0 AS SIGNED) END", ""},
  everywhere("to_number", scalar, "N", 'm', "$0", "Reads a number; null for other text."),
  {"to_number", scalar, "s", 'f', "qg_number($0)", "CASE WHEN $0 COLLATE \"C\" ~ " QG_NUMBER_TEXT " THEN CAST($0 AS numeric) END",
   "CASE WHEN $0 REGEXP " QG_NUMBER_TEXT " THEN CAST($0 AS DOUBLE) END", ""},
  everywhere("to_string", scalar, "s", 's', "$0", "As text."),
  {"to_string", scalar, "I", 's', "qg_concat($0)", "CAST($0 AS text)", "CAST(CAST($0 AS DECIMAL(65, 0)) AS CHAR)", ""},
  {"to_string", scalar, "u", 's', "$0", "CAST($0 AS text)", "$0", ""},
  {"to_string", scalar, "d", 's', "$0", "CAST($0 AS text)", "CAST($0 AS CHAR)", ""},
  {"to_date", scalar, "s", 'd', "qg_date($0)", "CASE WHEN $0 COLLATE \"C\" ~ " QG_STAMP_TEXT " THEN CAST(left($0, 10) AS date) END",
   "CASE WHEN $0 REGEXP '(?-i)' " QG_STAMP_TEXT " THEN CAST(left($0, 10) AS DATE) END",
   "The date of a datetime, or reads ISO text; null for other text."},
  everywhere("to_date", scalar, "d", 'd', "$0", ""),
  {"to_datetime", scalar, "s", 't', "qg_instant($0)", "CASE WHEN $0 COLLATE \"C\" ~ " QG_STAMP_TEXT " THEN CAST($0 AS timestamptz) END",
   "CASE WHEN $0 REGEXP '(?-i)' " QG_STAMP_TEXT " THEN CAST(regexp_substr($0, '^.{10}(.[0-9:.]+)?') AS DATETIME(6)) - INTERVAL "
   "coalesce(time_to_sec(concat(replace(nullif(regexp_substr($0, '[+-][0-9]{2}:[0-9]{2}$'), ''), '+', ''), ':00')), 0) "
   "SECOND END",
   "The start of a date, or reads ISO text (UTC unless it has an offset)."},
  everywhere("to_datetime", scalar, "t", 't', "$0", ""),

  {"text_to_boolean", internal, "s", 'b', "qg_boolean($0)",
   "CASE WHEN lower($0) IN ('1', 'true', 't') THEN true WHEN lower($0) IN ('0', 'false', 'f') THEN false END",
   "CASE WHEN lower($0) IN ('1', 'true', 't') THEN 1 WHEN lower($0) IN ('0', 'false', 'f') THEN 0 END", ""},
  {"text_to_time", internal, "s", 'T', "qg_time($0)", "CASE WHEN $0 COLLATE \"C\" ~ '(?s)^" QG_CLOCK_TEXT "(?!.)' THEN CAST($0 AS time) END",
   "CASE WHEN $0 REGEXP '(?s)^" QG_CLOCK_TEXT "(?!.)' THEN CAST($0 AS TIME(6)) END", ""},
  {"text_to_uuid", internal, "s", 'u', "qg_uuid($0)", "CASE WHEN lower($0 COLLATE \"C\") ~ " QG_UUID_TEXT " THEN CAST($0 AS uuid) END",
   "CASE WHEN lower($0) REGEXP " QG_UUID_TEXT " THEN "
   "insert(insert(insert(insert(replace(lower($0), '-', ''), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-') END", ""},
  // On SQLite every number sorts before every text. The plus keeps an index from serving this test.
  {"stored_number", internal, "x", 'f', "CASE WHEN +$0 < '' THEN $0 END", {}, {}, ""},
  {"untyped_to_text", internal, "x", 's', "CAST($0 AS TEXT)", {}, {}, ""},
  {"date_of", internal, "x", 'd', "qg_date_of($0)", "CAST($0 AS date)", "CAST($0 AS DATE)", ""},
  {"midnight", internal, "x", 't', "qg_instant($0)", "CASE WHEN $0 < '200000-01-01' THEN CAST($0 AS timestamptz) END",
   "CAST($0 AS DATETIME(6))", ""},
  {"in_calendar", internal, "a", 'a', "qg_in_calendar($0)", "CASE WHEN " QG_IN_CALENDAR " THEN $0 END",
   "CASE WHEN year($0) > 0 THEN $0 END", ""},
  everywhere("bounded", internal, "a", 'a', "CASE WHEN $0 BETWEEN -1e30 AND 1e30 THEN $0 END", ""),
  {"wide_integer", internal, "a", 'a', "$0", "CAST($0 AS numeric)", "CAST($0 AS DECIMAL(65, 0))", ""},
  // On MySQL a number may be held in a BIGINT. Adding a decimal zero widens that, and leaves other types as they are.
  {"wide_number", internal, "a", 'a', "$0", "CAST($0 AS numeric)", "($0 + CAST(0 AS DECIMAL))", ""},
  {"small_integer", internal, "a", 'a', "CASE WHEN $0 BETWEEN -1000000000 AND 1000000000 THEN CAST($0 AS INTEGER) END",
   "CASE WHEN $0 BETWEEN -1000000000 AND 1000000000 THEN CAST($0 AS integer) END",
   "CASE WHEN $0 BETWEEN -1000000000 AND 1000000000 THEN CAST($0 AS SIGNED) END", ""},
  {"mask_email", internal, "s", 's', "qg_mask_email(CAST($0 AS TEXT))",
   "CASE WHEN strpos(substr($0, 2) COLLATE \"C\", '@') > 0 THEN left($0, 1) || '***' || "
   "right($0, strpos(reverse($0) COLLATE \"C\", '@')) WHEN $0 IS NOT NULL THEN '***' END",
   "CASE WHEN char_length(substring_index($0, '@', -1)) + 1 < char_length($0) THEN "
   "concat(left($0, 1), '***@', substring_index($0, '@', -1)) WHEN $0 IS NOT NULL THEN '***' END", ""},
  {"mask_last_4", internal, "s", 's', "qg_mask_last_4(CAST($0 AS TEXT))",
   "CASE WHEN length($0) > 4 THEN '****' || right($0, 4) WHEN $0 IS NOT NULL THEN '****' END",
   "CASE WHEN char_length($0) > 4 THEN concat('****', right($0, 4)) WHEN $0 IS NOT NULL THEN '****' END", ""},
  {"recollated", internal, "s", 's', {}, "($0 COLLATE \"default\")", "CAST($0 AS CHAR)", ""},
  {"as_double", internal, "a", 'f', {}, {}, {}, ""},
  {"distance", internal, "xx", 'f', "qg_distance($0, $1)", "($0 <=> $1)", {}, ""},
});
// clang-format on

}  // namespace

std::span<const Function> functions() { return table; }

}  // namespace querygate
