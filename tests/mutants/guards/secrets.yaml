# Redaction by words, drafts, variables, and records without values. guard.py gives the format.
src/policy/secret_names.cpp:
  the name of a table says nothing of its secrets:
    change: {"of_secrets_ && std::ranges::all_of(words, is_content)": "false"}
    tests: [test_secrets_are_redacted_in_any_casing_and_number]
  every number that is named like a secret is one:
    change: {"return «!is_amount» && ends_in_secret(words)": "true"}
    tests: [test_counts_and_facts_about_secrets_stay_visible]
src/policy/load_secrets.cpp:
  words redact no listed column:
    change: {"holds_secret(finder, resource, *column.field, column.name)": "false"}
    tests: [test_secrets_are_redacted_in_any_casing_and_number, test_a_grant_on_a_secret_lapses]
  a term may read an unlisted secret:
    change: {"holds_secret(finder, resource, field, field.name.text())": "false"}
    tests: [test_terms_and_tools_over_a_secret_lapse, test_scopes_keys_and_relations_still_use_a_secret]
  a variant keeps its secret whole:
    change: {"!variant.conceals()": "false"}
    tests: [test_a_mask_stays_and_the_whole_value_goes]
src/draft/draft.cpp:
  an open draft keeps a key that is a secret:
    change: {"secrecy != Secrecy::secret": "true"}
    tests: [test_an_open_draft_leaves_out_a_key_that_is_a_secret]
  a draft keeps a foreign key to a secret:
    change: {"«refers_to_secret(resource, field)» ?": "false"}
    tests: [test_an_open_draft_leaves_out_a_key_that_is_a_secret]
src/draft/owners.cpp:
  a draft scopes through the first owner alone:
    change: {"owners.size() == 1": "true"}
    tests: [test_a_row_with_several_optional_owners]
  a draft does not wait for an owner's scope:
    change: {"(«waits» ? waiting": "false"}
    tests: [test_a_row_with_several_optional_owners]
src/policy/setting.cpp:
  a variable is taken literally:
    change: {"return «takes_variables_» &&": "false"}
    tests: [test_a_server_takes_its_settings_from_the_environment, test_an_unset_variable_is_the_only_error]
src/gate/without_values.cpp:
  an unknown key is recorded:
    change: {"what_is_under(inner) == Holds::unknown": "false"}
    tests: [test_a_value_in_the_wrong_place_is_not_recorded]
  any name of a refused plan is recorded:
    change: {"!accepted_ && !is_declared(step)": "false"}
    tests: [test_a_value_in_the_wrong_place_is_not_recorded]
  the whole path of an error is recorded:
    change: {"is_index || what_is_under(step) != Holds::unknown || is_declared(step)": "true"}
    tests: [test_a_value_in_the_wrong_place_is_not_recorded]
  an alias that repeats a value is recorded:
    change: {"alias != aliases_.end()": "false"}
    tests: [test_an_alias_does_not_repeat_a_value]
  what the database quotes is recorded:
    change: {"«accepted_» ? without_quotations": "false"}
    tests: [test_a_value_that_the_database_repeats_is_not_recorded]
    engine: postgres
