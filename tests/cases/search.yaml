# The operator `search`, which ignores case and accents.
tables:
  people:
    columns: {id: integer, name: string}
    rows: [[1, José], [2, "JOSE\u0301 Ñ"], [3, jose], [4, Łódź], [5, Άρης], [6, "a.b (c) [d] 50%"], [7, axb], [8, null], [9, Nguyễn]]
policy:
  resources:
    people: {scope: public, columns: {id: {}, name: {filterable: [like]}}}
defaults: {resource: people, select: [id]}
cases:
  plain finds accented: {plan: {filters: [name, search, JOSE]}, rows: [1, 2, 3]}
  accented finds plain: {plan: {filters: [name, search, osé]}, rows: [1, 2, 3]}
  past an accent that is a character of its own: {plan: {filters: [name, search, e n]}, rows: [2]}
  strokes, other scripts and two accents: {plan: {filters: [or, [name, search, lodz], [name, search, αρησ], [name, search, nguyen]]}, rows: [4, 5, 9]}
  signs stand for themselves: {plan: {filters: [name, search, "a.b (c) [d] 50%"]}, rows: [6]}
  a dot is no wildcard: {plan: {filters: [name, search, a.b]}, rows: [6]}
  an empty text is in every text: {plan: {filters: [name, search, ""]}, rows: [1, 2, 3, 4, 5, 6, 7, 9]}
  null is unknown: {plan: {filters: [not, [name, search, e]]}, rows: [4, 5, 6, 7]}
  it comes with like alone: {policy: {resources: {people: {columns: {name: {filterable: ["="]}}}}}, plan: {filters: [name, search, a]}, errors: [filters.1 operator_not_allowed]}
