#pragma once

// SQL that several engines' function tables share. These are macros, because only literals can be joined into a
// `Pattern`. The regular expressions end in `(?!.)`, since on some engines `$` also matches before a last line break.
// NOLINTBEGIN(cppcoreguidelines-macro-usage)
#define QG_DATE_TEXT                                                                                     \
  "(?s)^(?!0000)([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|" \
  "02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)"
#define QG_CLOCK_TEXT "([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?"
#define QG_STAMP_TEXT "'" QG_DATE_TEXT "([T ]" QG_CLOCK_TEXT "(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?(?!.)'"
#define QG_NUMBER_TEXT "'(?s)^[+-]?([0-9]{1,30}([.][0-9]{0,30})?|[.][0-9]{1,30})([eE][+-]?[0-9]{1,2})?(?!.)'"
#define QG_UUID_TEXT "'(?s)^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32})(?!.)'"
#define QG_POWER                                                                                              \
  "CASE WHEN $0 = 0 THEN CASE WHEN $1 > 0 THEN 0 WHEN $1 = 0 THEN 1 END WHEN ($0 > 0 OR $1 = floor($1)) AND " \
  "abs($1 * ln(abs(nullif($0, 0) * 1.0))) < 69 THEN power($0, $1) END"
// NOLINTEND(cppcoreguidelines-macro-usage)
