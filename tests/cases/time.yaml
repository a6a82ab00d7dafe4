# The clock is Thursday 2026-08-06, 12:00 UTC. Instants are stored in UTC.
tables:
  events:
    columns: {id: integer, day: date, at: datetime}
    rows:
      - [1, 2025-08-06, 2025-08-06 11:59:59]
      - [2, 2025-12-31, 2025-12-31 23:59:59.999999]
      - [3, 2026-01-01, 2026-01-01 00:00:00]
      - [4, 2026-06-30, 2026-06-30 23:59:59.5]
      - [5, 2026-07-01, 2026-07-01 00:00:00]
      - [6, 2026-07-07, 2026-07-07 11:00:00]
      - [7, 2026-08-02, 2026-08-02 23:59:59]
      - [8, 2026-08-03, 2026-08-03 00:00:00]
      - [9, 2026-08-05, 2026-08-05 23:00:00]
      - [10, 2026-08-06, 2026-08-06 11:59:00]
      - [11, 2026-08-06, 2026-08-06 12:00:00]
      - [12, 2026-08-06, 2026-08-06 23:59:59.5]
      - [13, 2026-08-10, 2026-08-10 00:00:00]
      - [14, 2027-01-01, 2027-01-01 00:00:00]
      - [15, null, null]
  # Berlin skips 02:00 to 03:00 on 29 March, and repeats it on 25 October, both at 01:00 UTC.
  ticks:
    columns: {id: integer, at: timestamptz}
    rows:
      - [1, 2026-03-28 22:59:59]
      - [2, 2026-03-28 23:00:00]
      - [3, 2026-03-29 01:00:00]
      - [4, 2026-03-29 21:59:59]
      - [5, 2026-03-29 22:00:00]
      - [6, 2026-10-24 22:00:00]
      - [7, 2026-10-25 00:30:00]
      - [8, 2026-10-25 01:30:00]
      - [9, 2026-10-25 22:59:59]
      - [10, 2026-10-25 23:00:00]
  stamps:
    columns: {id: integer, seconds: bigint, millis: bigint, local: datetime, written: string, julian: double}
    rows:
      - [1, 1767225599, 1767225599500, 2026-01-01 00:30:00, 2025-12-31, 2461041.25]
      - [2, 1782864000, 1782864000000, 2026-07-01 02:00:00, 2026-07-01, 2461222.5]
      - [3, null, null, null, soon, null]
policy:
  caller: {zone: string}
  timezone: {caller: zone}
  resources:
    events: {scope: public, open: true, columns: {id: {}, day: {}, at: {}}}
    ticks: {scope: public, open: true, columns: {id: {}, at: {}}}
    stamps:
      scope: public
      open: true
      columns:
        id: {}
        seconds: {type: datetime, stored_as: unix_seconds}
        millis: {type: datetime, stored_as: unix_milliseconds}
        local: {stored_zone: Europe/Berlin}
        written: {type: date}
        julian: {type: datetime, stored_as: julian_day}
caller: {zone: UTC}
defaults: {resource: events, select: [{column: id}]}
anchors:
  - &berlin {zone: Europe/Berlin}
  - &at [{column: at}, {function: count}]
  - &day [{column: day}, {function: count}]
cases:
  today has its future and its last second: {plan: {filters: {column: at, operator: within, value: today}}, rows: [10, 11, 12]}
  yesterday: {plan: {filters: {column: at, operator: within, value: yesterday}}, rows: [9]}
  this_week starts on Monday: {plan: {filters: {column: at, operator: within, value: this_week}}, rows: [8, 9, 10, 11, 12]}
  last_week: {plan: {filters: {column: at, operator: within, value: last_week}}, rows: [7]}
  this_month: {plan: {filters: {column: at, operator: within, value: this_month}}, rows: [7, 8, 9, 10, 11, 12, 13]}
  last_month: {plan: {filters: {column: at, operator: within, value: last_month}}, rows: [5, 6]}
  this_quarter: {plan: {filters: {column: at, operator: within, value: this_quarter}}, rows: [5, 6, 7, 8, 9, 10, 11, 12, 13]}
  last_quarter: {plan: {filters: {column: at, operator: within, value: last_quarter}}, rows: [4]}
  this_year: {plan: {filters: {column: at, operator: within, value: this_year}}, rows: [3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]}
  last_year: {plan: {filters: {column: at, operator: within, value: last_year}}, rows: [1, 2]}
  month_to_date: {plan: {filters: {column: at, operator: within, value: month_to_date}}, rows: [7, 8, 9, 10, 11]}
  quarter_to_date: {plan: {filters: {column: at, operator: within, value: quarter_to_date}}, rows: [5, 6, 7, 8, 9, 10, 11]}
  year_to_date: {plan: {filters: {column: at, operator: within, value: year_to_date}}, rows: [3, 4, 5, 6, 7, 8, 9, 10, 11]}
  last seconds: {plan: {filters: {column: at, operator: within, value: last_59_seconds}}, rows: [11]}
  last minutes has both bounds: {plan: {filters: {column: at, operator: within, value: last_1_minutes}}, rows: [10, 11]}
  last hours: {plan: {filters: {column: at, operator: within, value: last_13_hours}}, rows: [9, 10, 11]}
  last days starts at the time of day: {plan: {filters: {column: at, operator: within, value: last_30_days}}, rows: [7, 8, 9, 10, 11]}
  last weeks: {plan: {filters: {column: at, operator: within, value: last_5_weeks}}, rows: [6, 7, 8, 9, 10, 11]}
  last months: {plan: {filters: {column: at, operator: within, value: last_2_months}}, rows: [4, 5, 6, 7, 8, 9, 10, 11]}
  last years: {plan: {filters: {column: at, operator: within, value: last_1_years}}, rows: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}
  the longest window: {plan: {filters: {column: at, operator: within, value: last_9999_years}}, rows: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}
  last_30_days spans 31 dates: {plan: {filters: {column: day, operator: within, value: last_30_days}}, rows: [6, 7, 8, 9, 10, 11, 12]}
  a calendar window on a date: {plan: {filters: {column: day, operator: within, value: last_month}}, rows: [5, 6]}
  months clamp to the month's end:
    now: 2026-07-31T12:00:00Z
    plan: {filters: {column: day, operator: within, value: last_1_months}}
    rows: [4, 5, 6]
  last_month in January: {now: 2026-01-31T00:00:00Z, plan: {filters: {column: at, operator: within, value: last_month}}, rows: [2]}
  this_week on a Sunday: {now: 2026-08-02T00:00:00Z, plan: {filters: {column: at, operator: within, value: this_week}}, rows: [7]}
  hours on a date: {plan: {filters: {column: day, operator: within, value: last_48_hours}}, errors: [filters.value unknown_time_window]}
  a singular unit: {plan: {filters: {column: at, operator: within, value: last_1_day}}, errors: [filters.value unknown_time_window last_1_days]}
  five digits: {plan: {filters: {column: at, operator: within, value: last_10000_seconds}}, errors: [filters.value unknown_time_window]}
  now-30d: {plan: {filters: {column: at, operator: within, value: now-30d}}, errors: [filters.value unknown_time_window last_30_days]}
  m means months: {plan: {filters: {column: at, operator: within, value: now-3m}}, errors: [filters.value unknown_time_window last_3_months]}
  min means minutes: {plan: {filters: {column: at, operator: within, value: 5 mins ago}}, errors: [filters.value unknown_time_window last_5_minutes]}
  the other short units:
    plan:
      filters:
        operator: or
        conditions:
          - {column: at, operator: within, value: last 90s}
          - {column: at, operator: within, value: past 12 hr}
          - {column: at, operator: within, value: -2wk}
          - {column: at, operator: within, value: previous 6 mo}
          - {column: at, operator: within, value: 1 Year ago}
    errors:
      - filters.conditions.0.value unknown_time_window last_90_seconds
      - filters.conditions.1.value unknown_time_window last_12_hours
      - filters.conditions.2.value unknown_time_window last_2_weeks
      - filters.conditions.3.value unknown_time_window last_6_months
      - filters.conditions.4.value unknown_time_window last_1_years
  a window as a value: {plan: {filters: {column: at, operator: ">", value: 30 days ago}}, errors: [filters.value value_type_mismatch last_30_days]}
  within on a number: {plan: {filters: {column: id, operator: within, value: today}}, errors: [filters.operator operator_not_allowed]}

  a bare date equals its whole day: {plan: {filters: {column: at, operator: "=", value: 2026-08-06}}, rows: [10, 11, 12]}
  not a whole day: {plan: {filters: {column: at, operator: "!=", value: 2026-08-06}}, rows: [1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 14]}
  after a whole day: {plan: {filters: {column: at, operator: ">", value: 2026-08-06}}, rows: [13, 14]}
  from a whole day: {plan: {filters: {column: at, operator: ">=", value: 2026-08-10}}, rows: [13, 14]}
  before a whole day: {plan: {filters: {column: at, operator: "<", value: 2026-01-01}}, rows: [1, 2]}
  up to a whole day: {plan: {filters: {column: at, operator: "<=", value: 2025-12-31}}, rows: [1, 2]}
  between keeps its last day: {plan: {filters: {column: at, operator: between, value: [2026-01-01, 2026-06-30]}}, rows: [3, 4]}
  in whole days: {plan: {filters: {column: at, operator: in, value: [2025-12-31, 2026-08-05, "2026-08-06 12:00"]}}, rows: [2, 9, 11]}
  not_in whole days: {plan: {resource: ticks, filters: {column: at, operator: not_in, value: [2026-03-29, 2026-10-25]}}, rows: [1, 2, 6]}
  a time with a space: {plan: {filters: {column: at, operator: "=", value: "2026-08-06 11:59"}}, rows: [10]}
  a time with T: {plan: {filters: {column: at, operator: "=", value: "2026-08-06T11:59:00"}}, rows: [10]}
  a time with an offset: {plan: {filters: {column: at, operator: "=", value: "2026-08-06T14:00:00+02:00"}}, rows: [11]}
  a time with a fraction: {plan: {filters: {column: at, operator: "=", value: "2026-08-06T23:59:59.500Z"}}, rows: [12]}
  times in other forms:
    plan:
      filters:
        operator: or
        conditions:
          - {column: at, operator: "=", value: "2026-08-06 12:00:00+02:00"}
          - {column: at, operator: "=", value: "2026-08-06T12:00+02:00"}
          - {column: at, operator: "=", value: "2026-08-06T12:00:00.5"}
          - {column: at, operator: "=", value: "2026-08-06 24:00"}
    errors:
      - filters.conditions.0.value value_type_mismatch
      - filters.conditions.1.value value_type_mismatch
      - filters.conditions.2.value value_type_mismatch
      - filters.conditions.3.value value_type_mismatch
  midnight on a date: {plan: {filters: {column: day, operator: "=", value: "2026-08-05 00:00:00"}}, rows: [9]}
  another time on a date: {plan: {filters: {column: day, operator: "=", value: "2026-08-05 10:00:00"}}, errors: [filters.value value_type_mismatch]}
  the ends of the calendar:
    plan: {select: [{function: count}], filters: {column: at, operator: between, value: [0001-01-01, 9999-12-31]}}
    rows: [14]

  day buckets:
    plan: {select: *at, group_by: [{column: at, bucket: day}], filters: {column: id, operator: between, value: [9, 13]}}
    rows: [[2026-08-05, 1], [2026-08-06, 3], [2026-08-10, 1]]
  week buckets are ISO weeks:
    plan: {select: *at, group_by: [{column: at, bucket: week}], sort: [{column: at}]}
    rows: [[2025-W32, 1], [2026-W01, 2], [2026-W27, 2], [2026-W28, 1], [2026-W31, 1], [2026-W32, 5], [2026-W33, 1], [2026-W53, 1], [null, 1]]
  month buckets:
    plan: {select: *at, group_by: [{column: at, bucket: month}], sort: [{column: at, direction: desc}]}
    rows: [[2027-01, 1], [2026-08, 7], [2026-07, 2], [2026-06, 1], [2026-01, 1], [2025-12, 1], [2025-08, 1], [null, 1]]
  quarter buckets:
    plan: {select: *day, group_by: [{column: day, bucket: quarter}]}
    rows: [[2025-Q3, 1], [2025-Q4, 1], [2026-Q1, 1], [2026-Q2, 1], [2026-Q3, 9], [2027-Q1, 1], [null, 1]]
  year buckets are text: {plan: {select: *day, group_by: [{column: day, bucket: year}]}, rows: [["2025", 2], ["2026", 11], ["2027", 1], [null, 1]]}
  filters and aggregates see the raw value:
    plan: {select: [{column: day}, {function: min, column: day}], group_by: [{column: day, bucket: year}], filters: {column: day, operator: ">", value: 2026-08-05}}
    columns: [day, min_day]
    rows: [["2026", 2026-08-06], ["2027", 2027-01-01]]
  a bucket without grouping: {plan: {select: [{column: at, bucket: week}], filters: {column: id, operator: "=", value: 2}}, rows: [2026-W01]}
  a second bucket: {plan: {select: *day, group_by: [{column: day, bucket: year}, {column: day, bucket: month}]}, errors: [group_by.1.bucket bucket_not_allowed]}
  an unknown bucket: {plan: {select: *day, group_by: [{column: day, bucket: months}]}, errors: [group_by.0.bucket bucket_not_allowed month]}
  a bucket of a number: {plan: {group_by: [{column: id, bucket: day}]}, errors: [group_by.0.bucket bucket_not_allowed]}

  instants carry the zone's offset:
    caller: *berlin
    plan: {resource: ticks, select: [{column: at}], filters: {column: id, operator: in, value: [2, 3, 7, 8]}, sort: [{column: at}]}
    rows: ["2026-03-29T00:00:00+01:00", "2026-03-29T03:00:00+02:00", "2026-10-25T02:30:00+02:00", "2026-10-25T02:30:00+01:00"]
  day buckets across daylight saving:
    caller: *berlin
    plan: {resource: ticks, select: *at, group_by: [{column: at, bucket: day}]}
    rows: [[2026-03-28, 1], [2026-03-29, 3], [2026-03-30, 1], [2026-10-25, 4], [2026-10-26, 1]]
  week buckets across daylight saving:
    caller: *berlin
    plan: {resource: ticks, select: *at, group_by: [{column: at, bucket: week}]}
    rows: [[2026-W13, 4], [2026-W14, 1], [2026-W43, 4], [2026-W44, 1]]
  the same plan in another caller's zone:
    caller: {zone: America/New_York}
    plan: {resource: ticks, select: *at, group_by: [{column: at, bucket: day}]}
    rows: [[2026-03-28, 3], [2026-03-29, 2], [2026-10-24, 3], [2026-10-25, 2]]
  a zone with half hours:
    caller: {zone: Asia/Kolkata}
    plan: {select: [{column: at}, {column: at, bucket: year, as: year}], filters: {column: id, operator: "=", value: 2}}
    rows: [["2026-01-01T05:29:59.999999+05:30", "2026"]]
  a date has no zone:
    caller: {zone: America/Los_Angeles}
    plan: {select: [{column: day}, {column: day, bucket: year, as: year}], filters: {column: id, operator: "=", value: 3}}
    rows: [[2026-01-01, "2026"]]
  a day of 23 hours: {caller: *berlin, now: 2026-03-29T12:00:00Z, plan: {resource: ticks, filters: {column: at, operator: within, value: today}}, rows: [2, 3, 4]}
  a day of 25 hours: {caller: *berlin, now: 2026-10-26T12:00:00Z, plan: {resource: ticks, filters: {column: at, operator: within, value: yesterday}}, rows: [6, 7, 8, 9]}
  last days go by the wall clock:
    caller: *berlin
    now: 2026-03-29T21:59:59Z
    plan: {resource: ticks, filters: {column: at, operator: within, value: last_1_days}}
    rows: [1, 2, 3, 4]
  last hours go by elapsed time:
    caller: *berlin
    now: 2026-10-25T23:00:00Z
    plan: {resource: ticks, filters: {column: at, operator: within, value: last_24_hours}}
    rows: [7, 8, 9, 10]
  a bare date is the zone's day: {caller: *berlin, plan: {resource: ticks, filters: {column: at, operator: "=", value: 2026-10-25}}, rows: [6, 7, 8, 9]}
  a time without an offset is in the zone: {caller: *berlin, plan: {resource: ticks, filters: {column: at, operator: "=", value: "2026-03-29 03:00"}}, rows: [3]}
  a repeated time means the first: {caller: *berlin, plan: {resource: ticks, filters: {column: at, operator: "=", value: "2026-10-25 02:30"}}, rows: [7]}
  today is the zone's date:
    caller: {zone: Pacific/Auckland}
    now: 2026-08-05T13:00:00Z
    plan: {select: [{column: id}, {function: today}, {function: now}], filters: {operator: and, conditions: [{column: day, operator: within, value: today}, {column: id, operator: "<", value: 11}]}}
    rows: [[10, 2026-08-06, "2026-08-06T01:00:00+12:00"]]
  a zone in the policy:
    policy: {timezone: Europe/Berlin}
    plan: {resource: ticks, filters: {column: at, operator: "=", value: 2026-03-29}}
    rows: [2, 3, 4]
  a caller without a zone: {caller: {}, plan: {filters: {column: at, operator: within, value: today}}, outcome: caller_incomplete}
  a caller with an unknown zone: {caller: {zone: Mars/Olympus}, plan: {select: [{column: at}]}, outcome: caller_incomplete}
  a plan that needs no zone: {caller: {}, plan: {filters: {column: day, operator: "=", value: 2026-08-05}}, rows: [9]}
  to_date and to_datetime use the zone:
    caller: *berlin
    plan: {select: [{function: to_date, column: at}, {function: to_datetime, column: day}], filters: {column: id, operator: "=", value: 9}}
    rows: [[2026-08-06, "2026-08-05T00:00:00+02:00"]]

  stored forms come back as ISO:
    plan: {resource: stamps, select: [{column: seconds}, {column: local}, {column: written}], sort: [{column: id}]}
    rows:
      - ["2025-12-31T23:59:59+00:00", "2025-12-31T23:30:00+00:00", 2025-12-31]
      - ["2026-07-01T00:00:00+00:00", "2026-07-01T00:00:00+00:00", 2026-07-01]
      - [null, null, null]
    # Any SQLite column can hold anything, so what is no date is shown as it is stored.
    differs:
      sqlite:
        - ["2025-12-31T23:59:59+00:00", "2025-12-31T23:30:00+00:00", 2025-12-31]
        - ["2026-07-01T00:00:00+00:00", "2026-07-01T00:00:00+00:00", 2026-07-01]
        - [null, null, soon]
  a Julian day starts at noon:
    plan: {resource: stamps, select: [{column: julian}], filters: {column: julian, operator: "<=", value: 2026-07-01}}
    rows: ["2025-12-31T18:00:00+00:00", "2026-07-01T00:00:00+00:00"]
  a filter on Unix seconds: {plan: {resource: stamps, filters: {column: seconds, operator: "=", value: 2025-12-31}}, rows: [1]}
  a fraction against Unix seconds: {plan: {resource: stamps, filters: {column: seconds, operator: ">=", value: "2025-12-31T23:59:59.5Z"}}, rows: [2]}
  a filter on Unix milliseconds: {plan: {resource: stamps, filters: {column: millis, operator: "=", value: "2025-12-31T23:59:59.5Z"}}, rows: [1]}
  a filter on a stored zone: {plan: {resource: stamps, filters: {column: local, operator: within, value: last_year}}, rows: [1]}
  a filter on a date held as text: {plan: {resource: stamps, filters: {column: written, operator: ">", value: 2026-01-01}}, rows: [2]}
  stored forms compare with each other: {plan: {resource: stamps, filters: {column: local, operator: "=", right: {column: millis}}}, rows: [2]}
  buckets of Unix seconds in a zone:
    caller: *berlin
    plan: {resource: stamps, select: [{column: seconds}], group_by: [{column: seconds, bucket: month}]}
    rows: [2026-01, 2026-07, null]
  buckets of a stored zone: {plan: {resource: stamps, select: [{column: local}], group_by: [{column: local, bucket: year}]}, rows: ["2025", "2026", null]}
  max of Unix seconds: {plan: {resource: stamps, select: [{function: max, column: seconds}]}, rows: ["2026-07-01T00:00:00+00:00"]}
