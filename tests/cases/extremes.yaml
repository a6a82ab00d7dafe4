# Aggregates of doubles near the end of their range.
tables:
  readings:
    columns: {id: integer, batch: integer, value: double}
    rows: [[1, 1, 1.0e+200], [2, 1, -1.0e+200], [3, 1, 0], [4, 2, 1], [5, 2, 3], [6, 2, 5], [7, 2, null]]
policy:
  resources:
    readings: {scope: public, open: true, columns: {id: {}, batch: {}, value: {}}}
cases:
  a deviation whose squares overflow spoils no other group:
    plan:
      resource: readings
      select: [{column: batch}, {function: stddev, column: value}]
      group_by: [{column: batch}]
      sort: [{column: batch}]
    rows: [[1, ~1e200], [2, 2]]
    differs:
      mysql: &null_deviation [[1, null], [2, 2]]
      mariadb: *null_deviation
      duckdb: *null_deviation
      trino: [[1, Infinity], [2, 2]]
