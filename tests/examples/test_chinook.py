"""`init --open` on Chinook, then twenty questions, which must give the rows that their SQL gives."""

import contextlib
import json
import sqlite3

import pytest

from support import cli
from support.chinook_questions import NOW, QUESTIONS
from support.typescript import TYPESCRIPT, typescript

SCRIPT = cli.ROOT.parent / "shared/data/chinook/Chinook_Sqlite.sql"
pytestmark = pytest.mark.skipif(not SCRIPT.exists(), reason="Chinook is not in ../shared/data")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("chinook")


@pytest.fixture(scope="module")
def chinook(folder):
    with contextlib.closing(sqlite3.connect(folder / "chinook.db")) as connection:
        connection.executescript("PRAGMA synchronous = OFF;" + SCRIPT.read_text(encoding="utf-8-sig"))
        done = cli.run("init", "sqlite:chinook.db", "--open", cwd=folder)
        assert done.returncode == 0, done.stderr
        yield connection


def assert_same_rows(answer, chinook, sql):
    expected = chinook.execute(sql).fetchall()
    assert len(expected) > 1
    assert [tuple(row.values()) for row in answer["rows"]] == [pytest.approx(row, rel=1e-12) for row in expected]


@pytest.mark.parametrize("question", QUESTIONS)
def test_through_the_command_line(chinook, folder, question):
    plan, sql = QUESTIONS[question]
    done = cli.run("query", "-", "--now", NOW, stdin=json.dumps(plan), cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert_same_rows(json.loads(done.stdout), chinook, sql)


@pytest.mark.parametrize("era", ["handshake", "stateless"])
def test_through_the_official_mcp_client(chinook, folder, node, era):
    command = [str(cli.BINARY), "mcp", "-p", str(folder / "querygate.yaml"), "--now", NOW]
    with typescript(node, TYPESCRIPT[era] | {"command": command}) as step:
        step("connect")
        for plan, sql in QUESTIONS.values():
            assert_same_rows(step("call", name="query_data", arguments=plan)["structuredContent"], chinook, sql)


def test_the_draft_has_nothing_to_warn_of(chinook, folder):
    done = cli.run("check", "--strict", cwd=folder)
    assert done.stdout == "querygate.yaml fits the database: 11 resources, 0 named tools, 0 warnings.\n"
