# Plans with two readings, and relations that could repeat a row. guard.py gives the format.

src/bind/grain.cpp:
  an aggregate of shared rows picks a meaning:
    change: {"repeats_matter(function) && «written.at.by_agent()»": "false"}
    tests: ["meaning: a sum beyond a shared to-one relation"]
  per is ignored:
    change: {"grain.table = «*table»": "grain.table"}
    tests: ["meaning: per says which rows count once"]

src/bind/filter_relations.cpp:
  a filter repeats the row:
    change: {"std::ranges::none_of(builder.from.tables(), &PlanTable::multiplies)": "true"}
    tests: ["meaning: a filter on a to-many path repeats no row"]
  a row without partners is dropped:
    change: {"comparison->op == (negated ? Operator::is_not_null : Operator::is_null)": "false"}
    tests: ["meaning: a row without partners meets nulls"]

src/bind/groups.cpp:
  a to-one relation is taken at its word:
    change: {"return «!table->multiplies()»; });": "!table->many"}
    tests: ["meaning: a to-one relation with two matches inflates no group", test_9_relations_never_inflate_an_aggregate]

src/bind/alias.cpp:
  a default alias hides a column:
    change: {"at.by_agent()": "false"}
    tests: ["meaning: a default alias that is also a column"]

src/bind/aggregate.cpp:
  an empty over makes a window of groups:
    change: {"written.at.by_agent()": "false"}
    tests: ["meaning: an empty over on a grouped count"]

src/value/suggest.cpp:
  a suggestion may mean something else:
    change: {"!means_the_same(words_, words_of(candidate))": "false"}
    tests: ["meaning: nothing of another meaning is suggested"]
