# Each entry is the arguments and then the result. Aggregates and window functions have files of their own.
calls:
  add(bigint, bigint):
    - [2, 3, 5]
    - [2, null, null]
    - [9007199254740992, 1, "9007199254740993"]
    - [9223372036854775807, 1, "9223372036854775808"]
  add(integer, integer): [[2147483647, 1, 2147483648]]
  add(decimal, decimal): [[0.1, 0.2, 0.3], [1.5, -1.5, 0]]
  add(double, integer): [[0.5, 1, 1.5]]
  subtract(integer, integer): [[2, 5, -3], [-2147483648, 1, -2147483649], [null, 1, null]]
  subtract(decimal, decimal): [[0.3, 0.1, 0.2], [100.1, 100, 0.1]]
  multiply(integer, integer): [[-4, 3, -12], [100000, 100000, 10000000000], [0, null, null]]
  multiply(decimal, decimal): [[1.1, 1.1, 1.21], [19.99, 3, 59.97]]
  multiply(double, double): [[1.5, 2, 3], [1e200, 1e200, null]]
  divide(integer, integer): [[7, 2, 3.5], [1, 3, ~0.3333333333], [-1, 8, -0.125], [1, 0, null], [0, 0, null], [1, null, null]]
  divide(decimal, decimal): [[1, 0.0003, ~3333.3333333], [0.0001, 30000, ~3.3333333333e-9], [2.5, 0, null]]
  divide(double, double): [[1, 0, null], [1, 4, 0.25]]
  modulo(integer, integer): [[7, 3, 1], [-7, 3, -1], [7, -3, 1], [7, 0, null], [-2147483648, -1, 0]]
  modulo(decimal, decimal): [[5.5, 2, 1.5], [-5.5, 2, -1.5], [5.5, 0, null], [0.3, 0.1, 0]]
  modulo(double, double): [[5.5, 2, 1.5], [5.5, 0, null]]
  abs(bigint): [[-3, 3], [0, 0], [null, null], [-9223372036854775808, "9223372036854775808"]]
  abs(decimal): [[-0.25, 0.25]]
  round(decimal): [[0.5, 1], [2.5, 3], [-2.5, -3], [2.4999, 2], [-0.4, 0], [null, null]]
  round(double): [[0.5, 1], [2.5, 3], [-2.5, -3]]
  round(decimal, 2): [[1.005, 1.01], [2.675, 2.68], [-1.005, -1.01], [3, 3], [9.999, 10]]
  round(double, 1): [[0.25, 0.3], [-0.25, -0.3]]
  round(integer, 0): [[7, 7]]
  floor(decimal): [[1.9, 1], [-1.1, -2], [2, 2], [null, null]]
  floor(bigint): [[9007199254740993, "9007199254740993"]]
  ceil(decimal): [[1.1, 2], [-1.9, -1], [-0.5, 0]]
  ceil(double): [[1.1, 2], [-0.5, 0]]
  power(double, double): [[2, 10, 1024], [4, 0.5, 2], [2, -1, 0.5], [-2, 3, -8], [0, 0, 1], [0, 2, 0], [0, -1, null], [-8, 0.5, null], [10, 400, null], [null, 0, null]]
  power(integer, integer): [[2, -2, 0.25], [3, 2, 9]]
  sqrt(decimal): [[2.25, 1.5], [2, ~1.4142135624], [0, 0], [-1, null]]
  ln(double): [[1, 0], [10, ~2.302585093], [0, null], [-1, null]]
  exp(double): [[0, 1], [1, ~2.7182818285], [-1, ~0.3678794412], [1000, null]]

  coalesce(integer, integer): [[1, 2, 1], [null, 2, 2], [null, null, null], [0, 2, 0]]
  coalesce(integer, decimal): [[null, 0.5, 0.5], [1, 0.5, 1]]
  coalesce(string, string, string): [["", b, c, ""], [null, null, c, c]]
  coalesce(boolean, boolean): [[false, true, false], [null, true, true]]
  coalesce(date, date): [[null, 2026-01-02, 2026-01-02], [2026-01-01, 2026-01-02, 2026-01-01]]
  nullif(integer, integer): [[1, 1, null], [1, 2, 1], [1, null, 1], [null, 1, null]]
  nullif(string, string): [["", "", null], [a, b, a]]
  greatest(integer, decimal): [[1, 2.5, 2.5], [10, 9, 10], [1, null, null], [null, 1, null]]
  greatest(date, date): [[2026-01-31, 2026-02-01, 2026-02-01]]
  least(integer, integer): [[1, 2, 1], [-1, -1, -1], [1, null, null]]
  least(string, string): [[pear, apple, apple]]

  concat(string, string): [[a, b, ab], ["", "", ""], [a, null, null], ["1", "2", "12"], [é, 😀, é😀]]
  concat(string, string, string): [[a, "'", '\', 'a''\']]
  length(string): [[abc, 3], ["", 0], ["a ", 2], [né😀, 3], [null, null]]
  lower(string): [[AbC, abc], [ÄÉ, äé], [null, null]]
  upper(string): [[aBc1, ABC1], [äé, ÄÉ]]
  trim(string): [["  a b  ", a b], ["   ", ""], ["\ta", "\ta"]]
  substring(string, integer): [[hello, 2, ello], [hello, 9, ""], [hello, 0, null], [hello, -1, null], [né😀x, 3, 😀x]]
  substring(string, bigint, bigint): [[hello, 2, 3, ell], [hello, 4, 99, lo], [hello, 1, 0, ""], [hello, 1, -1, null], [hello, 9000000000, 1, null]]
  position(string, string): [[hello, l, 3], [hello, L, 0], [hello, "", 1], [né😀x, x, 4], [hello, null, null], [née, e, 3]]
  replace(string, string, string): [[banana, an, o, booa], [Aa, a, b, Ab], [abc, "", x, abc], [abc, b, "", ac], [a.c, ., "%", a%c], [abc, x, null, null]]

  year(date): [[2026-12-31, 2026], [0001-01-01, 1], [9999-12-31, 9999], [null, null]]
  year(datetime): [["2026-12-31T23:59:59Z", 2026]]
  quarter(date): [[2026-03-31, 1], [2026-04-01, 2], [2026-09-30, 3], [2026-12-31, 4]]
  month(date): [[2026-01-31, 1], [2026-09-01, 9], [2026-12-01, 12]]
  week(date): [[2026-01-01, 1], [2027-01-03, 53], [2024-12-30, 1], [2023-01-01, 52], [2026-08-06, 32]]
  day(date): [[2024-02-29, 29], [2026-08-08, 8]]
  day_of_week(date): [[2026-08-03, 1], [2026-08-09, 7], [1969-12-31, 3]]
  day_of_year(date): [[2026-01-01, 1], [2024-12-31, 366], [2026-12-31, 365]]
  hour(datetime): [["2026-08-06T00:59:59Z", 0], ["2026-08-06T23:00:00Z", 23], ["1969-12-31T22:30:00Z", 22], [null, null]]
  hour(date): [[2026-08-06, 0]]
  minute(datetime): [["2026-08-06T10:59:59.9Z", 59]]
  second(datetime): [["2026-08-06T10:00:59.9Z", 59], ["2026-08-06T10:01:00Z", 0]]
  start_of_hour(datetime): [["2026-08-06T10:59:59.9Z", "2026-08-06T10:00:00+00:00"], ["1969-12-31T22:30:00Z", "1969-12-31T22:00:00+00:00"]]
  start_of_week(date): [[2026-08-09, 2026-08-03], [2026-08-03, 2026-08-03], [2026-01-01, 2025-12-29]]
  start_of_month(date): [[2024-02-29, 2024-02-01], [null, null]]
  start_of_month(datetime): [["2026-08-31T23:59:59Z", 2026-08-01]]
  start_of_quarter(date): [[2026-03-31, 2026-01-01], [2026-12-31, 2026-10-01], [2026-04-01, 2026-04-01]]
  start_of_year(date): [[2024-12-31, 2024-01-01]]
  days_between(date, date): [[2024-02-28, 2024-03-01, 2], [2026-01-01, 2025-01-01, -365], [2026-01-01, null, null]]
  days_between(datetime, datetime): [["2026-08-05T23:59:00Z", "2026-08-06T00:01:00Z", 1]]
  months_between(date, date):
    - [2026-01-15, 2026-03-15, 2]
    - [2026-01-15, 2026-03-14, 1]
    - [2026-01-31, 2026-02-28, 0]
    - [2026-03-14, 2026-01-15, -1]
    - [2025-11-01, 2026-02-01, 3]
  years_between(date, date): [[2000-08-07, 2026-08-06, 25], [2000-08-06, 2026-08-06, 26], [2024-02-29, 2025-02-28, 0], [2026-08-06, 2024-08-07, -1]]
  seconds_between(datetime, datetime): [["2026-08-06T10:00:00Z", "2026-08-06T11:00:01.5Z", 3601.5], ["2026-08-06T10:00:00Z", "2026-08-05T10:00:00Z", -86400]]
  add_days(date, integer): [[2024-02-28, 2, 2024-03-01], [2026-01-01, -1, 2025-12-31], [9999-12-31, 1, null], [0001-01-01, -1, null], [2026-01-01, 2000000000, null], [2026-01-01, null, null]]
  add_days(datetime, integer): [["2026-08-06T10:00:00Z", 30, "2026-09-05T10:00:00+00:00"]]
  add_months(date, integer): [[2026-01-31, 1, 2026-02-28], [2024-02-29, 12, 2025-02-28], [2026-03-31, -4, 2025-11-30], [9999-12-01, 1, null]]
  add_months(datetime, integer): [["2026-01-31T10:00:00Z", 1, "2026-02-28T10:00:00+00:00"]]
  add_seconds(datetime, integer):
    - ["2026-12-31T23:59:59Z", 1, "2027-01-01T00:00:00+00:00"]
    - ["2026-01-01T00:00:00Z", -3600, "2025-12-31T23:00:00+00:00"]
    - ["9999-12-31T23:59:59Z", 1, null]

  to_integer(decimal): [[2.9, 2], [-2.9, -2], [null, null]]
  to_integer(string): [["42", 42], ["-7", -7], ["007", 7], ["4.2", null], ["42abc", null], ["", null], [" 1", null], ["1\n", null], ["99999999999999999999", null]]
  to_number(string): [["1.5", 1.5], ["-2e3", -2000], [".5", 0.5], ["1,000", null], [NaN, null], [Infinity, null], ["1e999", null], ["", null], ["1\n", null]]
  to_number(integer): [[3, 3]]
  to_string(string): [[a, a]]
  to_string(bigint): [[-12, "-12"], [9007199254740993, "9007199254740993"], [null, null]]
  to_string(date): [[2026-08-06, 2026-08-06]]
  to_string(uuid): [[0a0b0c0d-0000-4000-8000-000000000001, 0a0b0c0d-0000-4000-8000-000000000001]]
  to_date(string):
    - [2024-02-29, 2024-02-29]
    - ["2026-08-06 10:00:00", 2026-08-06]
    - [2026-02-29, null]
    - [1900-02-29, null]
    - [2026-13-01, null]
    - [0000-01-01, null]
    - [06/08/2026, null]
    - [today, null]
  to_date(datetime): [["2026-08-06T23:59:59Z", 2026-08-06]]
  to_datetime(string):
    - ["2026-08-06 10:00", "2026-08-06T10:00:00+00:00"]
    - ["2026-08-06T10:00:00-02:30", "2026-08-06T12:30:00+00:00"]
    - ["2026-08-06T10:00:00Z", "2026-08-06T10:00:00+00:00"]
    - [2026-08-06, "2026-08-06T00:00:00+00:00"]
    - ["2026-08-06 25:00:00", null]
    - [now, null]
  to_datetime(date): [[2026-08-06, "2026-08-06T00:00:00+00:00"]]

defaults: {resource: calls, filters: {column: id, operator: "=", value: 0}}
cases:
  now and today are the gate's clock:
    now: 2031-02-03T04:05:06Z
    plan: {select: [{function: now}, {function: today}]}
    rows: [["2031-02-03T04:05:06+00:00", 2031-02-03]]
  functions nest:
    plan: {select: [{function: to_string, args: [{function: year, args: [{function: add_days, args: [{function: today}, {value: 200}]}]}], as: next}]}
    rows: ["2027"]
  a default alias: {plan: {select: [{function: abs, column: id}]}, columns: [abs_id], rows: [0]}
  a misspelt function: {plan: {select: [{function: lenght, column: call}]}, errors: [select.0.function function_not_allowed length]}
  an internal function: {plan: {select: [{function: untyped_to_text, column: call}]}, errors: [select.0.function function_not_allowed]}
  too few arguments: {plan: {select: [{function: add, args: [{column: id}]}]}, errors: [select.0.args invalid_arguments]}
  an argument of another type: {plan: {select: [{function: add, args: [{column: id}, {column: call}]}]}, errors: [select.0.args invalid_arguments]}
  a count is a constant: {plan: {select: [{function: round, args: [{value: 1.5}, {column: id}]}]}, errors: [select.0.args invalid_arguments]}
  column beside args: {plan: {select: [{function: abs, column: id, args: [{column: id}]}]}, errors: [select.0.args invalid_arguments]}
  an argument is a term: {plan: {select: [{function: add, args: [{column: id}, 1]}]}, errors: [select.0.args.1 invalid_type]}
  over on a plain function: {plan: {select: [{function: abs, column: id, over: {}}]}, errors: [select.0.over unknown_key]}
