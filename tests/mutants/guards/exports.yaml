# Exports and their links. guard.py gives the format.

src/gate/batches.cpp:
  an export stops at its row cap and says nothing:
    change: {"!plan->rows_are_its_limit": "false"}
    tests: [test_11_an_export_is_whole_or_fails]
  an export has no limit on bytes:
    change: {"bytes_ <= max_bytes_": "true"}
    tests: [test_an_export_that_is_cut_short_leaves_no_file]
  an export keeps a value that the server has cut:
    change: {"stored > longest_exported_value": "false"}
    tests: [test_a_long_value_is_whole_or_fails_the_export]
    engine: postgres

src/gate/pipeline.cpp:
  anyone may export:
    change: {"view->exports()": "policy().exports ? &*policy().exports : nullptr"}
    tests: [test_exports_are_for_those_whom_the_policy_names]
  an export starts without its record:
    change: {"; «!noted»)": "false"}
    tests: [test_no_byte_goes_out_without_an_audit_record]

src/export/xlsx.cpp:
  a cell's text is read as an escape:
    change: {"if («looks_escaped» ||": "false"}
    tests: [test_text_stays_text_in_every_format]

src/http/exports.cpp:
  a failed download ends like a whole one:
    change: {"exported ? Part::last : Part::broken_off": "Part::last"}
    tests: [test_a_download_that_fails_breaks_off]
  any caller may use a link:
    change: {"!link->belongs_to(context)": "false"}
    tests: [test_the_model_gets_a_few_rows_and_a_link_that_needs_its_callers_credential]
  an export's rows are not counted:
    change: {"context.spend(more)": "Status(Done{})"}
    tests: [test_an_export_draws_on_the_hours_rows]

src/http/export_links.cpp:
  a link outlasts its token:
    change: {"voucher.good_until": "1e18"}
    tests: [test_a_plain_link_is_encrypted_and_ends_with_its_token]
  a link never expires:
    change: {"parts[0].integer() <= unix_time()": "false"}
    tests: [test_a_plain_link_is_encrypted_and_ends_with_its_token]
  a plain link works after they are turned off:
    change: {"«exports.plain_links» ? context.deployment": "true"}
    tests: [test_a_link_works_on_any_server_under_the_policy_of_that_moment]

src/http/admission.cpp:
  any number of exports run at once:
    change: {"if («pending->job.exports»)": "false"}
    tests: [test_only_a_few_exports_run_at_once_and_queries_go_on]
