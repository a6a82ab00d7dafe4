# Weeks from Sunday, and a year from February. The clock says Thursday 2026-08-06, which is in its third quarter.
tables:
  visits:
    columns: {id: integer, day: date, at: datetime}
    rows:
      - [1, 2026-01-31, 2026-03-29 00:10:00]
      - [2, 2026-02-01, 2026-03-29 00:59:59]
      - [3, 2026-07-31, 2026-03-29 03:00:00]
      - [4, 2026-08-01, null]
      - [5, 2026-08-02, null]
      - [6, 2027-01-31, null]
policy:
  caller: {week: string, year: string}
  calendar: {week_starts: sunday, year_starts: February}
  resources:
    visits: {scope: public, open: true, columns: {id: {}, day: {}, at: {}}}
defaults: {resource: visits, select: [id]}
anchors:
  - &own {calendar: {week_starts: {caller: week}, year_starts: {caller: year}}}
cases:
  this week: {plan: {filters: [day, within, this_week]}, rows: [5]}
  this fiscal year: {plan: {filters: [day, within, this_fiscal_year]}, rows: [2, 3, 4, 5, 6]}
  last fiscal quarter: {plan: {filters: [day, within, last_fiscal_quarter]}, rows: [3]}
  fiscal year to date: {plan: {filters: [day, within, fiscal_year_to_date]}, rows: [2, 3, 4, 5]}
  this year is still the calendar's: {plan: {filters: [day, within, this_year]}, rows: [1, 2, 3, 4, 5]}
  a week is named by its first day: {plan: {select: [{column: day, bucket: week}, [count]], filters: [id, between, [3, 5]]}, rows: [[2026-07-26, 2], [2026-08-02, 1]]}
  start_of_week: {plan: {select: [[start_of_week, day]], filters: [id, "=", 4]}, rows: [2026-07-26]}
  fiscal years: {plan: {select: [{column: day, bucket: fiscal_year}, [count]]}, rows: [[FY2025-26, 1], [FY2026-27, 5]]}
  fiscal quarters, filled by their alias:
    plan:
      select: [{column: day, bucket: fiscal_quarter, as: quarter}, [count]]
      filters: [day, between, [2026-07-01, 2027-02-01]]
      group_by: [{column: quarter, fill: true}]
      sort: [quarter]
    rows: [[FY2026-27-Q2, 1], [FY2026-27-Q3, 2], [FY2026-27-Q4, 1], [FY2027-28-Q1, 0]]
  a fiscal period as a value: {plan: {filters: [{column: day, bucket: fiscal_quarter}, "=", FY2025-26-Q4]}, rows: [1]}
  a fiscal year carries both of its years: {plan: {filters: [{column: day, bucket: fiscal_year}, "=", FY2026]}, errors: [filters.2 value_type_mismatch]}
  a caller's own calendar: {policy: *own, caller: {week: saturday, year: august}, plan: {filters: [[day, within, this_week], [day, within, this_fiscal_year]]}, rows: [4, 5]}
  a caller without one: {policy: *own, caller: {week: someday, year: august}, plan: {filters: [day, within, this_week]}, outcome: caller_incomplete}
  a plan that needs none: {policy: *own, caller: {}, plan: {select: [{column: day, bucket: year}, [count]], filters: [at, ">", 2026-01-01]}, rows: [["2026", 3]]}
  a scope follows it:
    policy: {resources: {visits: {scope: {column: day, operator: within, value: last_fiscal_year}}}}
    plan: {}
    rows: [1]
  no such day:
    policy: |
      calendar: {week_starts: sun}
      resources: {visits: {scope: public}}
    load_errors: ["1:25 invalid_value"]

  hours, filled across a change of the clocks:
    policy: {timezone: Europe/Berlin}
    plan: {select: [at, [count]], group_by: [{column: at, bucket: hour, fill: true}], filters: [at, is_not_null], sort: [at]}
    columns: {at: {type: datetime}, count: {type: integer}}
    rows: [[2026-03-29T01:00:00+01:00, 2], [2026-03-29T03:00:00+02:00, 0], [2026-03-29T04:00:00+02:00, 0], [2026-03-29T05:00:00+02:00, 1]]
  an hour is the zone's own: {policy: {timezone: Asia/Kolkata}, plan: {select: [{column: at, bucket: hour}], filters: [id, "<", 3], sort: [id]}, rows: [2026-03-29T05:00:00+05:30, 2026-03-29T06:00:00+05:30]}
  a date has no hours: {plan: {select: [{column: day, bucket: hour}]}, errors: [select.0.bucket bucket_not_allowed]}
  a window's column takes the bucket of its group:
    plan: {select: [[lag, day, {over: {sort: day}}]], group_by: [{column: day, bucket: fiscal_year}], sort: day}
    rows: [null, FY2025-26]
  fill on a selected period:
    plan: {select: [{column: day, bucket: month, fill: true}, [count]], filters: [day, between, [2026-06-01, 2026-09-30]], sort: day}
    rows: [[2026-06, 0], [2026-07, 1], [2026-08, 2], [2026-09, 0]]
  fill needs groups: {plan: {select: [{column: day, bucket: month, fill: true}]}, errors: [select.0.fill invalid_fill]}
  a masked year has no fiscal period:
    policy: {resources: {visits: {columns: {day: {mask: year}}}}}
    plan: {select: [{column: day, bucket: fiscal_year}]}
    errors: [select.0.bucket bucket_not_allowed]
