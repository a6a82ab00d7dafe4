"""The properties can fail: each notices a gate whose policy lacks one guard of the policy that it was meant to have."""

import contextlib
import copy
import itertools

import pytest

from model.campaign import Violation
from model.properties import PROPERTIES
from model.rig import rigs
from model.tree import nodes
from model.values import Undetermined


def without_scope(name):
    return lambda resources: resources[name].update(scope="public")


def without_key(key):
    def weaken(resources):
        for node in nodes(resources):
            node.pop(key, None)

    return weaken


def without_redaction(resources):
    resources["customers"]["columns"]["api_token"] = {"redact": False}


def with_first_variants(resources):
    """As a cache would that does not tell variants apart."""
    for node in nodes(resources):
        if "variants" in node:
            node["variants"][0]["when"] = {"caller": "id", "operator": "!=", "value": ""}


@pytest.fixture(scope="module")
def pair(new_module_database, tmp_path_factory):
    with rigs(new_module_database, tmp_path_factory.mktemp("rigs")) as started:
        yield started


@pytest.mark.parametrize(
    ("name", "weaken"),
    [
        pytest.param("1", without_key("visible_when"), id="1 without visibility"),
        pytest.param("2", without_scope("customers"), id="2 without a scope"),
        pytest.param("2", without_scope("invoice_tags"), id="2 without a link's scope"),
        pytest.param("2", without_key("soft_delete"), id="2 without soft deletes"),
        pytest.param("3", without_key("visible_when"), id="3 without visibility"),
        pytest.param("7", without_key("stored_zone"), id="7 without a stored zone"),
        pytest.param("14", without_key("visible_when"), id="14 without visibility"),
        pytest.param("15", without_redaction, id="15 without redaction"),
        pytest.param("1", without_key("filter_values"), id="1 without filter_values"),
        pytest.param("7", without_key("mask"), id="7 without masks"),
        pytest.param("14", with_first_variants, id="14 with one variant for all"),
        pytest.param("15-masks", without_key("mask"), id="15 without masks"),
        pytest.param("15-masks", without_key("filter_values"), id="15 without filter_values"),
    ],
)
def test_a_missing_guard_is_noticed(pair, monkeypatch, name, weaken):
    for rig in pair:

        def load(policy, whole=rig.load):
            policy = copy.deepcopy(policy)
            weaken(policy["resources"])
            whole(policy)

        monkeypatch.setattr(rig, "load", load)
    prop = PROPERTIES[name]
    with pytest.raises(Violation, match="without the grant|changed the reply|differ from|another caller's"):
        for trial in itertools.islice(prop.trials(f"guards/{name}", "sqlite"), 1000):
            with contextlib.suppress(Undetermined):
                prop.check(trial, *pair)
