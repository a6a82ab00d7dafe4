# Notes, terms, examples and synonyms, look-ups of values, and what `init` guesses. guard.py gives the format.

src/policy/view.cpp:
  prose may name what is hidden:
    change: {"std::ranges::all_of(item.mentions, sees_one)": "(@ || true)"}
    tests: [test_what_refers_to_something_hidden_is_absent]
  a term may stand for what is hidden:
    change: {"sees(item.subject)": "true"}
    tests: [test_what_refers_to_something_hidden_is_absent]
  an example may use what is hidden:
    change: {"item.plan.is_null() || «binds()»": "true"}
    tests: [test_what_refers_to_something_hidden_is_absent]
  knowledge ignores its visible_when:
    change: {"sees(item.visibility)": "true"}
    tests: [test_what_refers_to_something_hidden_is_absent]
  a synonym ignores its visible_when:
    change: {"«sees(synonym.visibility)» && (knows_values": "true"}
    tests: [test_what_refers_to_something_hidden_is_absent]

src/bind/knowledge.cpp:
  an example may start from what is not offered:
    change: {"return find_offered(view, «offer», name)": "Offer()"}
    tests: [test_an_example_needs_its_resources_on_offer]

src/tools/values_tool.cpp:
  a masked column lists its values:
    change: {"source.column->shows_values()": "true"}
    tests: [test_a_column_that_is_not_shown_whole_has_no_values]

src/tools/value_hint.cpp:
  a hint looks into a masked column:
    change: {"!source.column->shows_values()": "false"}
    tests: [test_no_hint_where_each_condition_matches_or_the_column_is_restricted]

src/tools/look_up.cpp:
  a look-up groups for the table tool:
    change: {"if («context_->options.style == ToolStyle::table») return run(": "false"}
    tests: [test_each_look_up_is_audited_as_a_plan_that_the_toolset_could_send]
  a look-up sees hidden columns:
    change: {"view.column(*resource, name_meant(steps.back(), names_of(view.columns(*resource))))": "resource->column(steps.back())"}
    tests: [test_3_hidden_is_absent_in_look_ups]

src/policy/load_grants.cpp:
  a filter-only column lists its values:
    change: {"«load_flag(written[\"selectable\"], fitting.selectable, fitting.selectable, column.type)»; if (mask &&": "fitting.selectable"}
    tests: [test_15_look_ups_show_nothing_of_restricted_columns]

src/draft/guessed_keys.cpp:
  a guessed relation needs no rows to match:
    change: {"«least_share_matched» * static_cast": "0.0"}
    tests: [test_relations_are_guessed_from_names_and_borne_out_by_rows]

src/draft/membership.cpp:
  a pending member sees the team:
    change: {"if («!test.is_null()») tests.push_back": "false"}
    tests: [test_owners_and_members_in_good_standing_see_a_team]
  any table with a role is a membership:
    change: {"holds_nothing_else(resource, *user, team)": "true"}
    tests: [test_a_table_that_only_looks_like_a_membership_is_not_taken_for_one]
