# Names and texts beyond ASCII.
tables:
  города:
    columns: {id: integer, 名前: string, жители: integer}
    rows:
      - [1, Århus, 3]
      - [2, ΟΔΥΣΣΕΥΣ, 5]
      - [3, Straße, 7]
      - [4, Ürümqi, 11]
      - [5, Urumqi, 13]
      - [6, ВЛАДИВОСТОК, 17]
      - [7, null, 19]
policy:
  resources:
    города:
      scope: public
      open: true
      columns: {id: {}, 名前: {}, жители: {}}
      relations: {वही: {resource: города, match: {id: id}}}
    точно:
      table: города
      scope: {column: 名前, operator: starts_with, value: å}
      columns: {id: {}}
defaults: {resource: города, select: [{column: id}]}
cases:
  contains ignores the case of a letter with a ring:
    plan: {filters: {column: 名前, operator: contains, value: åRH}}
    rows: [1]
  a final sigma is a sigma:
    plan: {filters: {column: 名前, operator: ends_with, value: σευς}}
    rows: [2]
  the sharp s has a capital:
    plan: {filters: {column: 名前, operator: like, value: STRAẞ_}}
    rows: [3]
  an accent still counts:
    plan: {filters: {column: 名前, operator: starts_with, value: ürÜ}}
    rows: [4]
  and so does its absence:
    plan: {filters: {column: 名前, operator: starts_with, value: uru}}
    rows: [5]
  a wildcard takes one letter:
    plan: {filters: {column: 名前, operator: like, value: вл_ди%ток}}
    rows: [6]
  not_like ignores case too:
    plan: {filters: {column: 名前, operator: not_like, value: "%восток"}}
    rows: [1, 2, 3, 4, 5]
  a scope minds case:
    plan: {resource: точно}
    rows: []
  too many different letters:
    plan:
      filters:
        column: 名前
        operator: contains
        value: абвгдежзийклмнопрстуфхцчшщъыьэюяαβγδεζηθικλμνξοπρστυφχψωաբգդեզէըթժիլխծկհձղճմյնշոչպջռսվտրցւփքօֆàáâãäåæçèé
    errors: [filters.value invalid_value_shape]
  aliases, steps, joins and relations in any script:
    plan:
      with: [{as: 合計, plan: {resource: города, select: [{function: sum, column: वही.жители, as: Größe}]}}]
      join: [{resource: 合計, as: всё}]
      select: [{column: жители, as: จำนวน}, {column: всё.Größe}]
      filters: {column: id, operator: "=", value: 1}
    columns: [จำนวน, всё_Größe]
    rows: [[3, 75]]
  an alias takes no sign or space of any script:
    plan: {select: [{column: id, as: "a→b"}, {column: id, as: "a　b"}]}
    errors: [select.0.as invalid_value_shape, select.1.as invalid_value_shape]
