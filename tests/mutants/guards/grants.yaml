# What a caller sees, and may do with it. guard.py gives the format.
src/bind/permit.cpp:
  any resource is open:
    change: {"resource.open || at.in_policy_term()": "true"}
    tests: ["errors: no step without open", "errors: no join without open", "errors: no subplan without open"]
  any column is selectable:
    change: {"!grants.selectable": "false"}
    tests: ["grants: a step selects only what is selectable", test_15_restricted_columns_stay_restricted]
  any column is groupable:
    change: {"!grants.groupable": "false"}
    tests: ["grants: a function earns no grouping"]
  any column is sortable:
    change: {"!grants.sortable": "false"}
    tests: ["grants: a function earns no sort"]
  any column is computable:
    change: {"Clause::measure_list) && «!grants.computable»": "false"}
    tests: ["grants: a filter-only column is no argument", "grants: a filter-only column decides no case"]
  any column is filterable:
    change: {"if («input.grants.operators.empty()»)": "false", "term.bare || !input.grants.any_operator": "@ && !input.grants.operators.empty()"}
    tests: ["grants: a function earns no filter"]
  any operator is allowed:
    change: {"term.bare || !input.grants.any_operator": "false"}
    tests: ["grants: a function earns no operator"]
  any aggregate is allowed:
    change: {"if («allowed») continue": "true"}
    tests: ["grants: a function earns no aggregate"]
  any bucket is allowed:
    change: {"!input.grants.computable || (for_grouping && term.bare)": "false"}
    tests: ["errors: a bucket that is not granted"]
  no grant is checked:
    change: {"return «at.in_policy_term()» ?": "true"}
    tests: [test_1_nothing_without_a_grant]

src/bind/from_clause.cpp:
  a term sheds its inputs' limits in a step:
    change: {"grants = «grants.shared_with(input.passed_on)»": "grants"}
    tests: ["grants: nor does a term in a step"]

src/bind/clause_combine.cpp:
  combine keeps the left side's grants:
    change: {"left.passed_on().shared_with(right.passed_on())": "left.passed_on()"}
    tests: ["grants: combine keeps the grants that both sides share"]

src/bind/clause_group.cpp:
  fill shows an unselectable date:
    change: {"!permit(context, key, Clause::select, at)": "false"}
    tests: ["interplay: fill would show the distances between unselectable dates"]

src/bind/call.cpp:
  arguments may have any type:
    change: {"!accepts(parameter_at(function, i), arguments[i])": "@ && !contains(\"nNs\", std::string(1, parameter_at(function, i)))"}
    tests: [test_6_a_damaged_plan_runs_or_is_refused]
    engine: postgres

src/bind/path.cpp:
  no redaction:
    change: {"term->expr = «column.redacted» ?": "false"}
    tests: ["grants: secret names are redacted", test_15_restricted_columns_stay_restricted]
  a plan reads unlisted columns:
    change: {"if («at.in_policy_term()») return read_for_policy": "true"}
    tests: ["errors: an unlisted column is neither found nor suggested"]
  a plan follows hidden relations:
    change: {"if («!at.in_policy_term()») return context.binder.view()": "false"}
    tests: ["grants: a hidden relation"]
  a computed column outlives its hidden input:
    change: {"note_visibility(context.binder, column.visibility)": "void()"}
    tests: ["grants: a computed column is hidden with its input"]
  a refusal names the table:
    change: {"\" {} has: {}.\", «table.resource->name»,": "table.resource->table.text()"}
    tests: [test_13_refusals_disclose_nothing]

src/policy/load_grants.cpp:
  open reaches a column that is not selectable:
    change: {"flag(resource_is_open) && «grants.selectable»": "true", "grants.computable && !grants.selectable": "false"}
    tests: ["grants: a filter-only column is no argument"]
  open reaches a secret:
    change: {"if («column.redacted»)": "false"}
    tests: ["grants: open gives a secret nothing"]

src/policy/view.cpp:
  hidden columns are in the view:
    change: {"!sees(column.visibility)": "false"}
    tests: ["grants: a hidden column is not suggested", test_3_hidden_is_absent_in_replies, test_3_hidden_is_absent_in_the_contract]
  hidden relations are in the view:
    change: {"!sees(relation->visibility)": "false"}
    tests: ["grants: a hidden relation"]
  relations to hidden resources are in the view:
    change: {"!sees(relation->first().target->visibility) || !sees(relation->target().visibility)": "false"}
    tests: ["grants: a relation to a hidden resource is hidden"]
  hidden resources can be read:
    change: {"resource->root && «sees(resource->visibility)»": "true"}
    tests: ["grants: a hidden resource"]
  hidden resources are listed:
    change: {"!sees(root->visibility)": "false"}
    tests: [test_resources_are_listed_per_caller]
  hidden tools are in the view:
    change: {"sees(tool.visibility)": "true"}
    tests: [test_a_tool_is_absent_for_a_caller_for_whom_it_does_not_bind]
  any resource is a root:
    change: {"resource && «resource->root»": "true"}
    tests: ["relations: a resource that is no root"]
  a missing attribute shows:
    change: {"shows(rule, caller).value_or(«false»)": "true"}
    tests: ["grants: a missing attribute hides"]
  a toolset bounds nothing:
    change: {"!offer || std::ranges::count(*offer, name) > 0": "true"}
    tests: ["tools: a subplan beyond the offer", "tools: a join beyond the offer"]
  the view cache has one key:
    change: {"views_.find(«outcomes»)": "std::string()", "views_.put(«outcomes»,": "std::string()"}
    tests: [test_14_interleaved_callers_keep_their_own_authority, Running.ThreadsNeverGetAnotherCallersRows]

src/tools/gate_contract.cpp:
  the contract differs by caller:
    change: {"contract::dictionary(**view, *root)": "@ + caller.id()"}
    tests: [test_16_the_contract_depends_on_the_view_alone]
