# Who may call a server, and how often. guard.py gives the format.
src/auth/token.cpp:
  any signature will do:
    change: {"key.verifies(token)": "true"}
    tests: [test_a_bad_token_is_refused_with_its_reason]
  any algorithm will do:
    change: {"std::ranges::count(jwt.algorithms, algorithm) == 0": "false"}
    tests: [test_listed_algorithms_are_the_only_ones]
  a token never expires:
    change: {"now >= *expiry + leeway": "false"}
    tests: ["test_a_bad_token_is_refused_with_its_reason[expired]"]
  a token is valid at once:
    change: {"*start->real() - leeway <= now": "true"}
    tests: ["test_a_bad_token_is_refused_with_its_reason[not yet]"]
  any issuer will do:
    change: {"claims[\"iss\"] != Json(jwt.issuer)": "false"}
    tests: ["test_a_bad_token_is_refused_with_its_reason[other issuer]"]
  any audience will do:
    change: {"!lists(audience, jwt.audience)": "false"}
    tests: ["test_a_bad_token_is_refused_with_its_reason[other audience]"]
  a token needs no scope:
    change: {"lists(granted, scope)": "true"}
    tests: [test_a_missing_scope_is_403]

src/auth/signing_key.cpp:
  a key for encryption signs:
    change: {"!for_signatures": "false"}
    tests: [test_a_key_serves_only_what_it_was_published_for]

src/auth/authenticator.cpp:
  a cached token never expires:
    change: {"now < known->good_until": "true"}
    tests: [test_a_token_that_was_accepted_still_expires]
  a cached token outlives its key:
    change: {"known->checked_with == keys": "true"}
    tests: [test_a_file_is_read_again_when_it_changes]

src/auth/rate_limiter.cpp:
  no limit on requests:
    change: {"use.requests.wait_until_under(«limits.per_minute», now)": "std::int64_t{0}"}
    tests: [test_a_batch_is_no_way_round_a_limit]
  no limit on rows:
    change: {"«reads» && i < hourly.size()": "false", "budget.used.sum(Clock::now())": "std::int64_t{0}"}
    tests: [test_rows_an_hour_stop_a_caller_who_pages_through_a_table]

src/http/origin.cpp:
  any Origin is let in:
    change: {"!is_allowed_origin(*origin, ours ? host : \"\", server)": "false"}
    tests: [test_other_origins_and_hosts_are_refused]
  any Host is let in:
    change: {"host.empty() || «is_our_host(host, server)»": "true"}
    tests: [test_other_origins_and_hosts_are_refused]

src/http/deployment.cpp:
  a toolset does not bound HTTP:
    change: {"offer(«offer_of(toolset.options())»)": "Offer()"}
    tests: [test_the_toolset_bounds_http_too]

src/http/mcp_endpoint.cpp:
  one caller may cancel another's call:
    change: {"'\\n' + «context->identity()»": "std::string()"}
    tests: [test_a_notification_cancels_only_its_own_clients_call]
    engine: postgres
