#include "engine/trino/engine.hpp"

// `try` turns an overflow, a failed cast or an argument outside a function's domain into null. The dialect widens the
// operands of arithmetic, and adds `try` only where their digits could overflow.

// NOLINTBEGIN(cppcoreguidelines-macro-usage)
#define QG_TRINO_CLOCK "([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?"
#define QG_TRINO_STAMP \
  "'\\A(?!0000)[0-9]{4}-[0-9]{2}-[0-9]{2}([T ]" QG_TRINO_CLOCK "(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?\\z'"
// A time at the very end of its type's range overflows when it is truncated or cast.
#define QG_TRINO_NEAR "if(year($0) BETWEEN -200000 AND 200000, $0)"
#define QG_TRINO_MONTHS "(year($1) - year($0)) * 1200 + (month($1) - month($0)) * 100 + day($1) - day($0)"
#define QG_TRINO_PERCENTILE(fraction)                                                                               \
  "transform(ARRAY[array_sort(filter(array_agg(CAST($0 AS double)), v -> v IS NOT NULL))], a -> transform(ARRAY["   \
  "(nullif(cardinality(a), 0) - 1) * " fraction                                                                     \
  "], p -> a[CAST(floor(p) AS bigint) + 1] * (1 - p + floor(p)) + a[CAST(ceil(p) AS bigint) + 1] * (p - floor(p)))" \
  "[1])[1]"
// NOLINTEND(cppcoreguidelines-macro-usage)

namespace querygate::trino {

// clang-format off
constexpr FunctionSql function_sql = spell_functions({
  {"count", "count($0)", "x"}, {"count", "count(*)"},
  // Older releases, 434 among them, count every row when the argument is a constant, even one that a step or a view
  // gives. The planner cannot see through `rand`.
  {"count_distinct", "count(DISTINCT if(rand() < 2, $0))"},
  {"sum", "sum($0)"}, {"avg", "avg(CAST($0 AS double))"}, {"min", "min($0)"}, {"max", "max($0)"},
  {"median", QG_TRINO_PERCENTILE("0.5e0")}, {"percentile", QG_TRINO_PERCENTILE("$1")},
  {"stddev", "stddev_samp(CAST($0 AS double))"},
  {"join_text", "CASE WHEN count($0) > 0 THEN array_join(array_sort(array_agg($0)), ', ') END"},

  {"row_number", "row_number()"}, {"rank", "rank()"}, {"dense_rank", "dense_rank()"},
  {"percent_rank", "percent_rank()"}, {"ntile", "ntile($0)"}, {"lag", "lag($*)"}, {"lead", "lead($*)"},
  {"first_value", "first_value($0)"},

  {"add", "($0 + $1)"}, {"subtract", "($0 - $1)"}, {"multiply", "($0 * $1)"},
  {"divide", "(CAST($0 AS double) / nullif(CAST($1 AS double), 0))"}, {"modulo", "try(mod($0, nullif($1, 0)))"},
  {"abs", "abs($0)"}, {"round", "try(round($0, $1))", "nk"}, {"round", "try(CAST(round($0) AS decimal(38, 0)))"},
  {"floor", "try(CAST(floor($0) AS decimal(38, 0)))"}, {"ceil", "try(CAST(ceil($0) AS decimal(38, 0)))"},
  {"power", "CASE WHEN $0 = 0e0 THEN CASE WHEN $1 > 0e0 THEN 0e0 WHEN $1 = 0e0 THEN 1e0 END "
            "WHEN abs(ln(abs(power($0, $1)))) < 69 THEN power($0, $1) END"},
  {"sqrt", "CASE WHEN $0 >= 0e0 THEN sqrt($0) END"}, {"ln", "CASE WHEN $0 > 0e0 THEN ln($0) END"},
  {"exp", "CASE WHEN $0 BETWEEN -68.99999999999999e0 AND 68.99999999999999e0 THEN exp($0) END"},

  {"coalesce", "coalesce($*)"}, {"nullif", "nullif($0, $1)"}, {"greatest", "greatest($0, $1)"},
  {"least", "least($0, $1)"},

  {"length", "try(json_array_length($0))", "j"}, {"json_key", "$0"},
  {"concat", "try(concat($*))"}, {"length", "length($0)"}, {"lower", "lower($0)"}, {"upper", "upper($0)"},
  {"trim", "trim(BOTH ' ' FROM $0)"}, {"substring", "CASE WHEN $1 >= 1 THEN substr($0, $1) END", "si"},
  {"substring", "CASE WHEN $1 >= 1 AND $2 >= 0 THEN substr($0, $1, $2) END"}, {"position", "strpos($0, $1)"},
  // An empty text to find would match between all characters.
  {"replace", "CASE WHEN length($0) * length($2) <= 1000000 THEN if($1 = '', $0, replace($0, $1, $2)) END"},

  {"now", "$0"}, {"today", "$0"},
  // The planner turns a bare year(x) = n into a range of dates, and fails if n is far outside the calendar.
  {"year", "(year($0) + 0)"},
  {"quarter", "quarter($0)"}, {"month", "month($0)"}, {"week", "week($0)"}, {"day", "day($0)"},
  {"day_of_week", "day_of_week($0)"}, {"day_of_year", "day_of_year($0)"}, {"hour", "hour($0)"},
  {"minute", "minute($0)"}, {"second", "second($0)"}, {"start_of_hour", "date_trunc('hour', " QG_TRINO_NEAR ")"},
  {"start_of_week", "date_trunc('week', " QG_TRINO_NEAR ")"},
  {"start_of_month", "date_trunc('month', " QG_TRINO_NEAR ")"},
  {"start_of_quarter", "date_trunc('quarter', " QG_TRINO_NEAR ")"},
  {"start_of_year", "date_trunc('year', " QG_TRINO_NEAR ")"}, {"days_between", "date_diff('day', $0, $1)"},
  {"months_between", "((" QG_TRINO_MONTHS ") / 100)"}, {"years_between", "((" QG_TRINO_MONTHS ") / 1200)"},
  {"seconds_between", "(date_diff('second', date_trunc('second', $0), date_trunc('second', $1)) + "
                      "CAST(concat('0', substr(CAST($1 AS varchar), -7)) AS decimal(6, 6)) - "
                      "CAST(concat('0', substr(CAST($0 AS varchar), -7)) AS decimal(6, 6)))"},
  // These overflow with an exception that `try` does not catch, so their arguments are bounded first.
  {"add_days", "date_add('day', if(abs($1) <= 4000000, $1), if(year($0) BETWEEN 1 AND 9999, $0))"},
  {"add_months", "date_add('month', if(abs($1) <= 120000, $1), if(year($0) BETWEEN 1 AND 9999, $0))"},
  {"add_seconds", "date_add('second', $1, if(year($0) BETWEEN 1 AND 9999, $0))"},

  {"to_integer", "CASE WHEN regexp_like($0, '\\A-?[0-9]{1,18}\\z') THEN try_cast($0 AS bigint) END", "s"},
  {"to_integer", "try(CAST(truncate($0) AS decimal(38, 0)))"},
  {"to_number", "CASE WHEN regexp_like($0, '\\A[+-]?([0-9]{1,30}([.][0-9]{0,30})?|[.][0-9]{1,30})([eE][+-]?[0-9]{1,2})?\\z') "
                "THEN try_cast($0 AS double) END", "s"},
  {"to_seconds", "$0"}, {"to_number", "$0"}, {"to_string", "$0", "s"}, {"to_string", "CAST($0 AS varchar)"},
  {"to_date", "try_cast(substr(regexp_extract($0, " QG_TRINO_STAMP "), 1, 10) AS date)", "s"}, {"to_date", "$0"},
  {"to_datetime", "transform(ARRAY[regexp_extract($0, " QG_TRINO_STAMP ")], s -> date_add('minute', "
                  "coalesce(if(substr(s, -6, 1) = '-', 1, -1) * (try_cast(regexp_extract(s, ':.*[+-](..):..', 1) AS bigint) * 60 + "
                  "try_cast(substr(s, -2) AS bigint)), 0), "
                  "try_cast(replace(regexp_extract(s, '.{10}(.[0-9:]+([.][0-9]{1,6})?)?'), 'T', ' ') AS timestamp(6))))[1]", "s"},
  {"to_datetime", "$0"},
  {"from_unix", "date_add('second', if($0 BETWEEN -62135596800e0 AND 253402300799e0, try_cast($0 AS bigint)), "
                "TIMESTAMP '1970-01-01 00:00:00.000000')"},

  {"text_to_boolean", "CASE WHEN lower($0) IN ('1', 'true', 't') THEN true WHEN lower($0) IN ('0', 'false', 'f') THEN false END"},
  {"text_to_time", "try_cast(substr(regexp_extract($0, '\\A" QG_TRINO_CLOCK "\\z'), 1, 15) AS time(6))"},
  {"text_to_uuid", "regexp_replace(regexp_extract(lower($0), '\\A([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32})\\z'), "
                   "'(?<=\\A\\w{8}|\\A\\w{12}|\\A\\w{16}|\\A\\w{20})(?=\\w)', '-')"},
  {"date_of", "CAST($0 AS date)"}, {"midnight", "CAST(" QG_TRINO_NEAR " AS timestamp(6))"},
  {"in_calendar", "CASE WHEN year($0) BETWEEN 1 AND 9999 THEN $0 END"},
  {"bounded", "CASE WHEN $0 BETWEEN -1e30 AND 1e30 THEN $0 END"}, {"wide_integer", "$0"}, {"wide_number", "$0"},
  {"small_integer", "CASE WHEN $0 BETWEEN -1e9 AND 1e9 THEN try_cast($0 AS bigint) END"},
  // strpos from the end miscounts in text beyond ASCII.
  {"mask_email", "CASE WHEN strpos(substr($0, 2), '@') > 0 THEN "
                 "try(concat(substr($0, 1, 1), '***', substr($0, -strpos(reverse($0), '@')))) WHEN $0 IS NOT NULL THEN '***' END"},
  {"mask_last_4", "CASE WHEN length($0) > 4 THEN try(concat('****', substr($0, -4))) WHEN $0 IS NOT NULL THEN '****' END"},
  {"holds", "any_match(try(CAST(json_parse($0) AS array(json))), e -> coalesce(json_parse(json_format(e)) = json_parse($1), false) OR "
            "coalesce(try_cast(json_format(e) AS decimal(38, 12)) = try_cast($1 AS decimal(38, 12)), false))"},
  {"as_double", "CAST($0 AS double)"},
  {"stored_number", declined}, {"untyped_to_text", declined}, {"recollated", declined}, {"distance", declined},
});
// clang-format on

}  // namespace querygate::trino
