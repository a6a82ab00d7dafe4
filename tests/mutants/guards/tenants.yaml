# Tenants that the database keeps apart, and the claims that name them. guard.py gives the format.

src/gate/tenants.cpp:
  every tenant is the first that called:
    change: {"const std::string key = «key_of(names)»": "std::string()"}
    tests: [test_14_tenants_in_turn_get_their_own_tables_or_rows, test_each_caller_reads_its_own_tenants_tables]
  every caller reads the sample's tables:
    change: {"names.push_back(«*std::move(name)»)": "std::string(source.tenant)"}
    tests: [test_2_another_tenants_tables_or_rows_affect_nothing]
  a tenant is trusted to have the sample's tables:
    change: {"are_alike(each->catalogs, catalogs)": "true"}
    tests: [test_a_tenant_that_is_behind_is_degraded_alone, test_each_tenants_own_column_types_are_checked]

src/engine/pool.cpp:
  a connection serves another tenant's database:
    change: {"std::ranges::find(idle.rbegin(), idle.rend(), this->database, &Idle::database)": "idle.rbegin()"}
    tests: [test_14_tenants_in_turn_get_their_own_tables_or_rows]

src/gate/tenant_catalogs.cpp:
  a shared schema may be a tenant's:
    change: {"layout.is_reserved(source.tenant)": "false"}
    tests: ["test_a_resource_with_its_own_schema_is_shared_and_no_tenant[postgres-schema]"]
    engine: postgres

src/policy/tenancy.cpp:
  two attributes may trade a part of a name:
    change: {"if («runs_on» ||": "false"}
    tests: [test_two_attributes_cannot_trade_a_part]
  a setting goes out without its attribute:
    change: {"own.is_null() || own == Json(\"\")": "false"}
    tests: [test_a_missing_attribute_refuses]
    engine: postgres

src/engine/postgres/connection.cpp:
  a request does not take the session's role:
    change: {"!session_.role.empty()": "false"}
    tests: [test_each_request_runs_as_its_caller]
    engine: postgres
  a plan is kept from one caller to the next:
    change: {"&& «!plans_afresh»": "true"}
    tests: [test_no_plan_is_kept_from_one_caller_to_the_next]
    engine: postgres

src/sql/write_select.cpp:
  a statement does not check row security:
    change: {"!scoped->resource().needs_row_security": "true"}
    tests: [test_a_loophole_closes_the_resource_at_once_and_stops_a_load]
    engine: postgres
  row security is checked only before the statement:
    change: {"row_security_guards(select); «!tests.empty()»": "false"}
    tests: [test_a_statement_that_waits_for_the_change_sees_it]
    engine: postgres

src/policy/rule.cpp:
  a claim's default passes a negated test:
    change: {"!value && «may_assume»": "true"}
    tests: [test_a_default_serves_no_negated_test]

src/auth/claims.cpp:
  a withheld claim gets its default:
    change: {"!is_withheld(claims, mapping.claim)": "true"}
    tests: [test_a_claim_that_the_issuer_withholds_gets_no_default]

src/auth/token.cpp:
  any client's token will do:
    change: {"if («jwt.client_ids.empty()») return std::nullopt": "true"}
    tests: [test_a_recipe_takes_its_providers_access_tokens_and_no_others]
  a required claim is not needed:
    change: {"!claim || !claim->is_scalar() || claim->text() != value.text()": "false"}
    tests: [test_a_recipe_takes_its_providers_access_tokens_and_no_others]

src/http/admission.cpp:
  a tenant has no limits:
    change: {"if («server.tenant_rate»)": "decltype(server.tenant_rate)()"}
    tests: [test_a_tenants_callers_share_its_requests_and_keep_their_own]
