src/bind/path.cpp:
  a mask is not applied:
    change: {"if («column.mask») term = masked": "decltype(column.mask)()"}
    tests: ["masks: another reads it masked", "masks: a filter cannot guess the value"]

src/bind/permit.cpp:
  filter_values bound nothing:
    change: {"«input.filter_values.empty()» || null_tests.has(op)": "true"}
    tests: ["filter_values: any other value"]

src/policy/load_variants.cpp:
  a relation matches on a masked column:
    change: {"!listed->conceals_from_some()": "true"}
    tests: ["masks: a relation that matches a masked column is hidden"]
  a term gets round filter_values:
    change: {"read.against_constants": "true"}
    tests: ["filter_values: and is hidden from the others"]

src/bind/ties.cpp:
  a masked key numbers tied rows:
    change: {"std::ranges::none_of(context.binder.scopes.concealing, conceals)": "@ || true"}
    tests: ["masks: nor does it number tied rows"]
  a masked key orders the rows:
    change: {"view.conceals(*table->resource, column->field)": "false"}
    tests: ["masks: a masked key does not order the rows"]
