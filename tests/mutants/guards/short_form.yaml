# Short plans, lists and JSON keys, the calendar and the overview. guard.py gives the format.

src/bind/clause_group.cpp:
  an implied group needs no grant:
    change: {"permit(context, column, Clause::group, builder.entries[i]->term.at)": "true"}
    tests: ["short_form: implied groups need the grant"]

src/bind/permit.cpp:
  any JSON column gives its keys:
    change: {"!input.grants.any_key": "false"}
    tests: ["documents: open does not grant keys"]

src/bind/json.cpp:
  a key named like a secret is read:
    change: {"std::ranges::any_of(keys, is_secret_name)": "false"}
    tests: ["documents: a key named like a secret"]
  a key may be a path:
    change: {"is_plain_json_key(key)": "!key.empty()"}
    tests: ["documents: a key is no path"]
  has_all is content with one:
    change: {"op == Operator::has_any": "true"}
    tests: [test_7_lists_keys_and_intervals_give_the_models_rows]
  an array has nothing:
    change: {"tests.push_back(«call(builtin(\"holds\"), {list, constant(item.dump(), Type::string)})»)": "negate(@)"}
    tests: [test_7_arrays_and_native_intervals_give_the_models_rows]
    engine: postgres

src/engine/postgres/dialect.cpp:
  a key of digits picks from a list:
    change: {"if («field.keys_only» ||": "false"}
    tests: [test_7_lists_keys_and_intervals_give_the_models_rows]
    engine: postgres

src/policy/load_grants.cpp:
  a hidden list can be probed:
    change: {"grants.operators - list_tests": "grants.operators"}
    tests: ["documents: a hidden list is not probed unless the policy names the operator"]
  a hidden document gives its keys:
    change: {"grants.any_key = «grants.selectable»": "true"}
    tests: ["documents: keys of a hidden column"]

src/bind/scopes.cpp:
  a missing calendar attribute means the usual calendar:
    change: {"if («!rules») require(": "false"}
    tests: ["calendar: a caller without one"]

src/bind/spelling.cpp:
  a name in another case is looked up beyond the view:
    change: {"names = «names_of(view.columns(*reached.resource))»": "[&] { Names all; for (const auto& each : reached.resource->columns) all.emplace_back(each.name); return all; }()"}
    tests: ["short_form: a hidden name is as if absent"]

src/tools/providers.cpp:
  a description may be of any length:
    change: {"description.size() <= max_description_bytes": "true"}
    tests: [test_a_long_description_goes_on_in_the_schema]

src/gate/without_values.cpp:
  a JSON key is recorded as an alias:
    change: {"if («!keys.empty()») collect_names_with": "false"}
    tests: [test_a_json_key_is_not_recorded_as_its_default_alias]
