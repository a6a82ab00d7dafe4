"""examples/support-desk, used as its README says, with a real embedding model for the search."""

import json
import os
import re
import shutil
import subprocess

import pytest

from support.cases import merged, read_yaml
from support.cli import BUILD, ROOT, run
from support.driver import policy_text
from support.embedder import Embedder
from support.minilm import MiniLM

EXAMPLE = ROOT / "examples" / "support-desk"
FIRST_STEPS, SEARCH_STEPS = re.findall(r"```sh\n(.*?)```", (EXAMPLE / "README.md").read_text(), re.DOTALL)
CUSTOMER = {"user_id": 1, "roles": ["customer"]}
STAFF = {"roles": ["staff"]}


def shell(script, folder, **env):
    env = os.environ | {"PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}"} | env
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "support-desk"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("*.db", "audit.jsonl"))
    (folder / "first_steps.txt").write_text(shell(FIRST_STEPS, folder))
    return folder


@pytest.fixture(scope="module")
def model(desk):
    with Embedder(MiniLM()) as endpoint:
        endpoint.printed = shell(SEARCH_STEPS, desk, EMBEDDINGS_BASE_URL=endpoint.url)
        yield endpoint


def search(desk, model, caller, **arguments):
    done = run(
        *("call", "search_articles", json.dumps(arguments), "--caller", json.dumps(caller)),
        cwd=desk,
        env={"EMBEDDINGS_BASE_URL": model.url},
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)["rows"]


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def test_the_first_steps_need_no_embedder(desk):
    printed = (desk / "first_steps.txt").read_text()
    count = (desk / "tests.yaml").read_text().count("- name:")
    assert f"{count} passed, 0 failed." in printed
    assert "Descaling tablets" in printed and "Do not offer credit." in printed


def test_check_finds_no_risk(desk):
    done = run("check", "--strict", cwd=desk)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("before", "after", "failing"),
    [
        ("{through: subscription}", "public", "invoices follow the scope"),
        (
            "[*staff, {column: user_id,",
            '[{column: id, operator: ">", value: 0}, {column: user_id,',
            "another customer's",
        ),
        ("      email: {", "      password_hash: {redact: false}\n      email: {", "the password column"),
        ("resources:\n", "resources:\n  payment_cards: {scope: public, columns: {id: {}}}\n", "a table that is not"),
        ("{visible_when: *staff}", "{}", "a staff tool"),
    ],
)
def test_the_assertions_catch_a_loosened_policy(desk, before, after, failing):
    policy = (desk / "querygate.yaml").read_text()
    assert policy.count(before) == 1
    (desk / "loosened.yaml").write_text(policy.replace(before, after))
    done = run("test", "tests.yaml", "-p", "loosened.yaml", cwd=desk)
    assert done.returncode == 1, done.stdout + done.stderr
    assert f"FAIL  {failing}" in done.stdout


def test_the_examples_in_the_manual(desk, tmp_path):
    """A `yaml` block changes the policy for the `console` block after it, until the next heading."""
    shutil.copy(desk / "support.db", tmp_path)
    base = read_yaml((desk / "querygate.yaml").read_text())
    kinds = []
    for section in re.split(r"^#+ ", (ROOT / "docs" / "tools.md").read_text(), flags=re.MULTILINE):
        (tmp_path / "querygate.yaml").write_text(policy_text(base))
        for kind, code in re.findall(r"```(yaml|console)\n(.*?)```", section, re.DOTALL):
            kinds.append(kind)
            if kind == "yaml":
                (tmp_path / "querygate.yaml").write_text(policy_text(merged(base, read_yaml(code))))
                assert "fits the database" in shell("querygate check", tmp_path)
            else:
                command, printed = code.removeprefix("$ ").split("\n", 1)
                assert shell(command, tmp_path) == printed
    assert set(kinds) == {"yaml", "console"}


def test_the_readme_search_finds_the_article_on_refunds(model):
    indexed, reply = model.printed.split("\n", 1)
    assert indexed == "Indexed 6 articles."
    assert json.loads(reply)["rows"][0]["title"] == "Refunds"


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("How do I get my money back?", "Refunds"),
        ("I forgot my login credentials", "Resetting a password"),
        ("Where is my package?", "Tracking a parcel"),
    ],
)
def test_the_model_finds_an_article_that_shares_no_word_with_the_question(desk, model, question, title):
    best = search(desk, model, CUSTOMER, question=question)[0]
    assert best["title"] == title
    assert not words(question) & words(f"{best['title']} {best['body']}")


def test_the_search_keeps_to_scope_and_filters(desk, model):
    question = "Can I give an angry client a coupon?"
    assert search(desk, model, STAFF, question=question)[0]["title"] == "Goodwill credit"
    assert "Goodwill credit" not in [row["title"] for row in search(desk, model, CUSTOMER, question=question)]
    assert search(desk, model, STAFF, question=question, topic="care") == []
