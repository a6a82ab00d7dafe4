# Lists in JSON columns, and keys that the policy does not name.
tables:
  items:
    columns: {id: integer, labels: json, custom: json, private: json}
    rows:
      - [1, [red, blue, 1], {region: north, size: {width: 30}, a.b: dotted}, [a]]
      - [2, [Red, é/😀, "1", 2.5, true], {region: south, size: {width: 200}, api_key: k}, [b]]
      - [3, [[red], {red: 1}, null], {region: north}, null]
      - [4, [], {}, null]
      - [5, {red: 1}, [1], null]
      - [6, null, null, null]
policy:
  resources:
    items:
      scope: public
      open: true
      columns:
        id: {}
        labels: {type: json}
        custom: {type: json, any_key: true}
        private: {type: json, selectable: false, filterable: true}
defaults: {resource: items, select: [id]}
cases:
  has minds case and looks at the top alone: {plan: {filters: [labels, has, red]}, rows: [1]}
  a number is no text: {plan: {filters: [labels, has, 1.0]}, rows: [1]}
  a text is no number: {plan: {filters: [labels, has, "1"]}, rows: [2]}
  true is not 1: {plan: {filters: [labels, has, true]}, rows: [2]}
  a text that is stored escaped: {plan: {filters: [labels, has, é/😀]}, rows: [2]}
  has_any: {plan: {filters: [labels, has_any, [blue, 2.5]]}, rows: [1, 2]}
  has_all: {plan: {filters: [labels, has_all, [blue, red, red]]}, rows: [1]}
  what is no list is unknown: {plan: {filters: [not, [labels, has, red]]}, rows: [2, 3, 4]}
  length: {plan: {select: [[length, labels]], sort: id}, rows: [3, 5, 3, 0, null, null]}
  has inside an aggregate: {plan: {select: [[count, {filters: [labels, has_any, [red, Red]]}]]}, rows: [2]}
  has on a step: {plan: {with: {s: {resource: items, select: [id, labels]}}, resource: s, filters: [labels, has, blue]}, rows: [1]}
  has takes one value: {plan: {filters: [labels, has_any, []]}, errors: [filters.2 invalid_value_shape]}
  has is for lists: {plan: {filters: [id, has, 1]}, errors: [filters.1 operator_not_allowed]}
  a hidden list is not probed unless the policy names the operator: {plan: {filters: [private, has, a]}, errors: [filters.1 operator_not_allowed]}
  nor measured: {plan: {select: [[length, private]]}, errors: [select.0.0 function_not_allowed]}
  where it does name it: {policy: {resources: {items: {columns: {private: {filterable: [has]}}}}}, plan: {filters: [private, has, a]}, rows: [1]}

  a key: {plan: {select: [[json_key, custom, region], [count]]}, columns: [region, count], rows: [[north, 2], [south, 1], [null, 3]]}
  keys go deeper, and compare as numbers: {plan: {filters: [[json_key, custom, size, width], ">", 100]}, rows: [2]}
  a dot is part of a key: {plan: {select: [[json_key, custom, a.b]], filters: [id, "=", 1]}, rows: [dotted]}
  a key in select and in group_by: {plan: {select: [[json_key, custom, region]], group_by: [[json_key, custom, region]]}, rows: [north, south, null]}
  open does not grant keys: {plan: {select: [[json_key, labels, red]]}, errors: [select.0.1 column_not_computable]}
  a key named like a secret: {plan: {select: [[json_key, custom, api_key]]}, errors: [select.0 column_not_computable]}
  a key is no path: {plan: {select: [[json_key, custom, 'a"."b']]}, errors: [select.0 invalid_arguments]}
  a key is no place in a list: {plan: {select: [[json_key, custom, 0]]}, errors: [select.0 invalid_arguments]}
  a key is a constant: {plan: {select: [[json_key, custom, [to_string, id]]]}, errors: [select.0 invalid_arguments]}
  keys of a hidden column:
    policy: |
      resources:
        items:
          scope: public
          columns: {custom: {type: json, selectable: false, any_key: true}}
    load_errors: ["4:64 grant_does_not_fit"]
