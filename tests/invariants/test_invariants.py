"""The promises of docs/threat-model.md, over generated policies, data, callers and plans. `-v` prints the counts."""

import itertools
import re
import time
from dataclasses import replace

from model.campaign import TOO_SLOW, Campaign, Property, require
from model.check_rows import right_rows
from model.check_secrecy import descriptions
from model.coverage import FUNCTIONS, features
from model.fixtures import PLANS, SEED, holds, pair  # noqa: F401
from model.generate_data import generate_caller, generate_data
from model.rig import rigs
from model.schema import TABLES
from model.tree import nodes
from model.trials import Trial, granted_plans, worlds
from support.cases import Stage, read_file
from support.cli import ROOT

# ruff: noqa: F811

# test_invariants_documents.py has their meanings.
OF_DOCUMENTS = {"json_key", "to_seconds"}


def some_worlds(name, hiding):
    return itertools.islice(worlds(f"{SEED}/{name}", hiding), max(2, PLANS // 60))


def test_the_model_knows_every_function():
    table = (ROOT / "src/functions/table.hpp").read_text()
    assert set(re.findall(r'"(\w+)",\s+(?:scalar|aggregate|window),', table)) == FUNCTIONS | OF_DOCUMENTS


def test_the_model_knows_where_an_alias_hides_a_column(pair):
    """Generated plans seldom give an alias the name of a column."""
    world = next(worlds("aliases", hiding=0))
    alone = {"sort": [{"column": "id"}], "preceding": 0}
    argument = {"function": "max", "column": "tenant_id", "over": alone}
    filtered = {"function": "count", "filters": {"column": "tenant_id", "operator": ">", "value": 3}, "over": alone}
    select = [{"column": "id"}, {"column": "customer_id", "as": "tenant_id"}, argument, filtered]
    for window in (argument, filtered):
        plan = {"resource": "invoices", "select": select, "sort": [window, {"column": "id"}]}
        assert right_rows(replace(world, plan=plan), *pair)["rows"]


def test_the_threat_model_names_these_tests():
    sources = "".join(path.read_text() for path in (ROOT / "tests" / "invariants").glob("test_invariants*.py"))
    named = re.findall(r"`(test_\d\w+)`", (ROOT / "docs/threat-model.md").read_text())
    assert sorted(named) == sorted(re.findall(r"^def (test_\d\w+)", sources, re.MULTILINE))
    assert {int(name.split("_")[1]) for name in named} == set(range(1, 18))


def test_1_nothing_without_a_grant(holds):
    holds("1", 0.25)


def test_2_rows_outside_the_scope_affect_nothing(holds):
    holds("2", 0.75)


def test_2_no_term_fails_on_an_extreme_row(holds):
    holds("2-terms", 0.25, least=200)


def test_2_rows_outside_the_scope_affect_no_look_up(holds):
    holds("2-values", 0.25)


def test_3_hidden_is_absent_in_look_ups(holds):
    holds("3-values", 0.25, accepted=0)


def test_15_look_ups_show_nothing_of_restricted_columns(holds):
    holds("15-values", 0.25, accepted=0)
    holds("15-masked-values", 0.25, accepted=0)


def test_3_hidden_is_absent_in_replies(holds):
    assert holds("3", 0.5, accepted=0).refusals["unknown_column"] > 0


def test_3_hidden_is_absent_in_the_contract(pair):
    for world in some_worlds("3", hiding=3):
        hiding = replace(world, caller=world.caller | {"roles": []})
        lacking = replace(hiding, policy=hiding.view())
        assert descriptions(pair[0], hiding, TABLES) == descriptions(pair[1], lacking, TABLES), world.seed


def test_4_plan_text_never_becomes_sql_text(holds):
    holds("4", 0.25)


def test_5_unknown_and_repeated_keys_are_refused_anywhere(holds):
    holds("5", 0.125)


def test_6_a_damaged_plan_runs_or_is_refused(holds):
    holds("6", 0.75, accepted=0.1)


def test_7_every_engine_gives_the_models_rows(holds):
    holds("7", 1, accepted=0.85, reach_all=True)


def test_7_every_function_gives_the_models_values(holds):
    holds("7-terms", 0.25)


def test_8_filters_partition_the_rows(holds):
    holds("8", 0.125)


def test_9_relations_never_inflate_an_aggregate(holds):
    holds("9", 0.25)


def test_11_pages_under_a_row_cap_add_up(holds):
    holds("11-rows", 0.125)


def test_11_the_byte_budget_holds(holds):
    holds("11-bytes", 0.125)


def test_11_an_export_is_whole_or_fails(holds):
    holds("11-exports", 0.125)


def test_12_a_missing_attribute_never_widens_an_answer(holds):
    holds("12", 0.25, accepted=0)


def test_13_refusals_disclose_nothing(holds):
    holds("13", 0.25, accepted=0.05)


def test_14_interleaved_callers_keep_their_own_authority(holds):
    holds("14", 0.33, accepted=0.4)


def test_14_a_prepared_plan_is_the_plan_compiled_afresh(holds):
    holds("14-prepared", 0.12)


def test_15_restricted_columns_stay_restricted(holds):
    holds("15", 0.5, accepted=0)
    holds("15-masks", 0.5, accepted=0.2)


def test_16_the_contract_depends_on_the_view_alone(pair):
    """The two processes differ in data, caller and history."""
    for world in some_worlds("16", hiding=2):
        random = world.random()
        alike = generate_caller(random) | {"roles": world.caller["roles"][::-1], "level": world.caller.get("level")}
        pair[0].fill(world.data)
        pair[1].fill(generate_data(random))
        descriptions(pair[1], replace(world, caller=alike | {"roles": ["support"], "level": 2}), ["invoices"])
        first = descriptions(pair[0], world, ["invoices", "tags"])
        assert "error" not in first[3][:10], first[3]
        assert descriptions(pair[1], replace(world, caller=alike), ["invoices", "tags"]) == first, world.seed


def test_a_failure_shrinks_to_a_text_case(new_database, driver, tmp_path):
    """With a made-up fault: that any answer with rows, of a plan with a sum, is wrong."""

    def check(trial, rig, other):
        reply = right_rows(trial, rig, other)
        require(not (reply.get("rows") and "function sum" in features(trial.plan)), "a sum")
        return reply

    with rigs(new_database, tmp_path) as started:
        (text,) = Campaign(Property(granted_plans, check), started, "shrinks").run(200).failures.values()
    (path := tmp_path / "found.yaml").write_text(text)
    (case,) = read_file(path)
    assert len(list(nodes(case.plan))) <= 5 and sum(len(table["rows"]) for table in case.tables.values()) <= 2, text
    Stage("sqlite", new_database, driver).check(case)


def test_a_failure_is_reported_when_the_model_has_no_answer(new_database, tmp_path, monkeypatch):
    """Extreme rows hold values that the model cannot read, such as a code with no label."""
    monkeypatch.setattr(Trial, "answer", lambda trial: next(iter([])))
    too_slow = Property(granted_plans, lambda *_: require(False, TOO_SLOW))
    with rigs(new_database, tmp_path) as started:
        (text,) = Campaign(too_slow, started, "no answer").run(1).failures.values()
    assert TOO_SLOW in text and "    plan: {" in text and "The model has no answer" in text


def test_a_soak_notes_a_timeout_and_goes_on_until_its_deadline(new_database, tmp_path):
    too_slow = Property(granted_plans, lambda *_: require(False, TOO_SLOW))
    with rigs(new_database, tmp_path) as started:
        campaign = Campaign(too_slow, started, "slow", patient=True)
        assert len(campaign.run(3).timed_out) == 3 and not campaign.tally.failures
        campaign.deadline = time.monotonic()
        assert campaign.run(None).plans == 3
