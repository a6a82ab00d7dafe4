# `serve --for-parent`. guard.py gives the format.

src/auth/parent.cpp:
  anyone may name a caller to a parent's server:
    change: {"sha256(credential.substr(0, dot)) != sha256(key)": "false"}
    tests: [test_only_the_parents_key_names_a_caller_and_the_server_ends_with_its_input]

src/http/deployment.cpp:
  a parent's server listens anywhere:
    change: {"return «launch.on_loopback» ?": "true"}
    tests: [test_a_parent_needs_a_long_key_and_loopback]
  a parent's server offers the export tool:
    change: {"options.exports = «for_parent» ?": "false"}
    tests: [test_the_npm_client_runs_pages_exports_aborts_and_outlives_its_child]
