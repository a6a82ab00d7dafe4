# Money in minor units, intervals held as seconds, and what a result says of its columns.
tables:
  jobs:
    columns: {id: integer, cents: bigint, took: integer, name: string}
    rows: [[1, 1999, 90, a], [2, 1, 3600, b], [3, -250, 93600, c], [4, null, null, d]]
policy:
  resources:
    jobs:
      scope: public
      open: true
      columns:
        id: {}
        name: {}
        cents: {as: price, minor_units: 2, unit: "currency:EUR"}
        took: {type: interval}
defaults: {resource: jobs, select: [id]}
anchors:
  - &euros {type: number, unit: "currency:EUR"}
cases:
  shown in major units: {plan: {select: [price], sort: [-price]}, columns: {price: *euros}, rows: [19.99, 0.01, -2.5, null]}
  compared in major units: {plan: {filters: [or, [price, "=", 19.99], [price, "<", 0.005]]}, rows: [1, 3]}
  a fraction of a cent matches nothing: {plan: {filters: [price, in, [19.985, 1999]]}, rows: []}
  summed exactly: {plan: {select: [[sum, price]]}, rows: [17.5]}
  paged by key: {policy: {cursor_secret: sixteen characters}, plan: {sort: [price], limit: 2}, pages: [[3, 2], [1, 4]]}
  a scope is in major units too: {policy: {resources: {jobs: {scope: {column: cents, operator: "<", value: 5}}}}, plan: {}, rows: [2, 3]}
  minor units of a text:
    policy: |
      resources: {jobs: {scope: public, columns: {name: {minor_units: 2}}}}
    load_errors: ["1:65 type_does_not_fit"]

  a unit is kept:
    plan:
      select: [[round, price, 1, {as: a}], [coalesce, price, 0, {as: b}], ["-", price, [abs, price], {as: c}], [if, [id, "=", 1], price, 0, {as: d}]]
      filters: [id, "=", 1]
    columns: {a: *euros, b: *euros, c: *euros, d: *euros}
    rows: [[20, 19.99, 0, 19.99]]
  and dropped where it no longer holds:
    plan: {select: [["*", price, 100, {as: a}], ["+", price, id, {as: b}], [coalesce, price, id, {as: c}]], filters: [id, "=", 1]}
    columns: {a: {}, b: {}, c: {}}
    rows: [[1999, 20.99, 19.99]]

  intervals: {plan: {select: [took], sort: [-took]}, columns: {took: {type: interval}}, rows: [P1DT2H, PT1H, PT1M30S, null]}
  compared with durations: {plan: {filters: [took, between, [PT1.5M, PT60M]]}, rows: [1, 2]}
  a week and a negative part: {plan: {filters: [took, "=", P1W-6DT2H]}, rows: [3]}
  summed and averaged: {plan: {select: [[sum, took], [avg, took], [max, took]]}, rows: [[P1DT3H1M30S, PT9H30S, P1DT2H]]}
  a sum in having: {plan: {select: [[count]], having: [[sum, took], ">", P1D]}, rows: [4]}
  to_seconds: {plan: {select: [["/", [to_seconds, took], 60]], filters: [id, "=", 1]}, rows: [1.5]}
  a default for an interval: {plan: {select: [[coalesce, took, {value: PT0S}]], filters: [id, "=", 4]}, rows: [PT0S]}
  a number is no duration: {plan: {filters: [[took, ">", 60], [took, ">", 1 hour], [took, ">", P1H], [took, ">", P99999999999Y]]}, errors: [filters.0.2 value_type_mismatch, filters.1.2 value_type_mismatch, filters.2.2 value_type_mismatch, filters.3.2 value_type_mismatch]}
