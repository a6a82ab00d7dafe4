"""eval/run and its translator, on small data in each of the three layouts."""

import gzip
import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from evaluation import ties
from support.cli import BUILD, ROOT

pytestmark = pytest.mark.lengthy

DATA = Path(__file__).with_name("data")
LIBRARY = (DATA / "library.sql").read_text()


def corpus(*names):
    return [line for name in names for line in (DATA / f"{name}.sql").read_text().splitlines()]


def write_questions(folder, queries, db="library"):
    entries = [
        {"id": f"q{at}", "db": db, "question": f"Question {at}?", "sql": sql} for at, sql in enumerate(queries, 1)
    ]
    (folder / "questions.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    return folder


def spider_layout(folder, queries):
    (folder / "db").mkdir(parents=True)
    with closing(sqlite3.connect(folder / "db" / "library.sqlite")) as connection:
        connection.executescript("PRAGMA synchronous = OFF;" + LIBRARY)
    return write_questions(folder, queries)


def script(name, *arguments, server=None):
    env = os.environ | {"QUERYGATE_BUILD": str(BUILD)}
    if server:
        env[f"QUERYGATE_TEST_{server.engine.upper()}"] = server.url()
    command = [ROOT / "eval" / name, *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def evaluate(*arguments, server=None):
    done = script("run", *arguments, server=server)
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_all_equal(report, count):
    assert report.endswith(f"\n{count} of {count} equal\n"), report


def test_sqlite_queries_give_equal_rows(tmp_path):
    queries = corpus("portable", "sqlite")
    assert_all_equal(evaluate(spider_layout(tmp_path, queries)), len(queries))


@pytest.mark.postgres
def test_postgres_queries_give_equal_rows(tmp_path, new_database):
    queries = corpus("portable", "postgres")
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres" / "library.sql").write_text(LIBRARY)
    report = evaluate(write_questions(tmp_path, queries), server=new_database("postgres").server)
    assert_all_equal(report, len(queries))


@pytest.mark.slow
def test_a_sqlite_database_is_copied_to_each_server(tmp_path, servers, server_engine):
    queries = corpus("portable")
    report = evaluate(spider_layout(tmp_path, queries), "--engine", server_engine, server=servers[server_engine])
    assert_all_equal(report, len(queries))


def test_published_answers_decide_in_the_tpch_layout(tmp_path, database):
    (tmp_path / "schema.sql").write_text("CREATE TABLE item (id INTEGER PRIMARY KEY, day DATE, cost DECIMAL(9,2));\n")
    for name in ("data", "answers"):
        (tmp_path / name).mkdir()
    (tmp_path / "data" / "item.tbl.gz").write_bytes(gzip.compress(b"1|2024-01-31|1.10|\n2|2024-03-01|2.25|\n"))
    (tmp_path / "answers" / "q01.csv").write_text("day|twice\n2024-01-31|2.2000\n")
    (tmp_path / "answers" / "q02.csv").write_text("sum\n3.36\n")
    queries = [
        "SELECT day, cost * 2 FROM item WHERE day < date '2024-01-01' + interval '2' month",
        "SELECT sum(cost) FROM item",
    ]
    report = evaluate(write_questions(tmp_path, queries), "--engine", database.engine, server=database.server)
    assert report.startswith("1 missed: rows differ for no known cause\n  q2: ")
    assert report.endswith("\n1 of 2 equal\n")


def test_misses_are_listed_by_cause_and_empty_answers_counted_apart(tmp_path):
    queries = [
        "SELECT title FROM book",
        "SELECT title FROM book WHERE pages < 0",
        "SELECT title, count(*) FROM book GROUP BY genre",
        "SELECT name FROM member WHERE id NOT IN (SELECT member_id FROM review)",
        "SELECT hex(title) FROM book",
        "SELECT nothing_here FROM book",
    ]
    spider_layout(tmp_path, queries)
    with (tmp_path / "questions.jsonl").open("a") as file:
        file.write(json.dumps({"id": "q7", "db": "absent", "sql": "SELECT 1"}))
    report = evaluate(tmp_path)
    for expected in (
        "1 missed: lenient gold SQL: a column is neither grouped nor aggregated\n  q3: ",
        "NOT IN reads a subquery that may hold a null\n  q4: ",
        "1 missed: not translated: the function hex\n  q5: ",
        "1 missed: the gold SQL fails\n  q6: ",
        "left out, for want of data: 1\n",
        "equal where the gold answer is empty: 1 of 2\n",
    ):
        assert expected in report
    assert report.endswith("\n2 of 6 equal\n")


def test_relations_are_preferred_to_joins(tmp_path):
    queries = [
        "SELECT b.town FROM branch b JOIN member m ON m.branch_id = b.id JOIN loan l ON l.member_id = m.id",
        "SELECT title FROM book b WHERE NOT EXISTS (SELECT 1 FROM loan WHERE book_id = b.id)",
        "SELECT stars FROM book b JOIN review r ON r.book_id = b.id",
    ]
    assert_all_equal(evaluate(spider_layout(tmp_path, queries), "--plans", tmp_path / "plans"), 3)
    path, test, undeclared = (json.loads((tmp_path / "plans" / f"q{at}.json").read_text()) for at in (1, 2, 3))
    assert (path["resource"], path["select"][0]["column"], "join" in path) == ("loan", "member.branch.town", False)
    assert test["filters"] == ["loan", "none"]
    assert len(undeclared["join"]) == 1


@pytest.mark.parametrize(
    ("sql", "answer", "equal"),
    [
        ("SELECT id FROM book WHERE id < 3", [[2], [1]], True),
        ("SELECT id FROM book WHERE id < 3 ORDER BY id", [[2], [1]], False),
        ("SELECT id FROM book WHERE id < 3", [[1], [1]], False),
        ("SELECT id FROM book WHERE id < 3", [[1]], False),
        ("SELECT id FROM book WHERE id < 3", [["1"], ["2"]], False),
        ("SELECT id FROM book ORDER BY pages DESC LIMIT 2", [[2], [1]], True),
        ("SELECT id FROM book ORDER BY pages DESC LIMIT 2", [[2], [4]], True),
        ("SELECT id FROM book ORDER BY pages DESC LIMIT 2", [[1], [4]], False),
        ("SELECT id FROM book ORDER BY pages DESC LIMIT 2", [[2], [5]], False),
        ("SELECT price / 3 FROM book WHERE id = 1", [[8.1666667]], True),
        ("SELECT price / 3 FROM book WHERE id = 1", [[8.167]], False),
        ("SELECT price FROM book WHERE id = 5", [[0]], False),
    ],
)
def test_only_what_sql_leaves_open_may_differ(sql, answer, equal):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(LIBRARY)

        def run(query):
            return connection.execute(query).fetchall()

        assert ties.allows(sql, "sqlite", run, run(sql), answer) is equal


def test_a_broken_folder_is_named(tmp_path):
    spider_layout(tmp_path, ["SELECT 1"])
    with (tmp_path / "questions.jsonl").open("a") as file:
        file.write("{oops\n")
    done = script("run", tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "questions.jsonl:2: " in done.stderr


def test_a_trial_logs_every_try_and_scores_it(tmp_path):
    hard = [f"SELECT title, pages FROM book WHERE pages > (SELECT {n} + avg(pages) FROM book)" for n in range(8)]
    source = spider_layout(tmp_path / "source", ["SELECT title FROM book", *hard])
    first, second = tmp_path / "first", tmp_path / "second"
    assert "4 of 8 questions" in script("trial", "start", first, source, "--count", 4).stdout
    script("trial", "start", second, source, "--count", 4, "--round", 2)
    chosen = [task["id"] for each in (first, second) for task in json.loads((each / "trial.json").read_text())["tasks"]]
    assert sorted(chosen) == [f"q{at}" for at in range(2, 10)]

    shown = script("trial", "ask", first).stdout + script("trial", "ask", first, 1).stdout
    assert "Question " in shown and "query_data" in shown and "SELECT" not in shown

    def ask(number, columns, least):
        filters = {"column": "pages", "operator": ">", "value": least}
        plan = {"resource": "book", "select": [{"column": name} for name in columns], "filters": filters}
        return json.loads(script("trial", "ask", first, number, "query_data", json.dumps(plan)).stdout)

    assert ask(1, ["pages", "id", "title"], 300)["row_count"] == 3
    assert ask(2, ["titel"], 300)["errors"][0]["did_you_mean"] == "title"
    ask(2, ["title"], 300)
    ask(3, ["title", "pages"], 100)

    def ask_sql(number, sql):
        return json.loads(script("trial", "ask-sql", first, number, "run_sql", json.dumps({"sql": sql})).stdout)

    assert "run_sql" in script("trial", "ask-sql", first, 1).stdout
    assert "CREATE TABLE book" in script("trial", "ask-sql", first, 1, "describe_database").stdout
    assert "readonly" in ask_sql(1, "DELETE FROM book")["error"]
    for number in (1, 2):
        assert len(ask_sql(number, "SELECT title, pages, title FROM book WHERE pages > 300")["rows"][0]) == 3

    report = script("trial", "score", first).stdout
    for expected in ("plans, 1 with refusals\n  2. ", "left out\n  2. ", "rows differ\n  3. ", "no valid query\n  4. "):
        assert expected in report
    assert report.splitlines()[-5:] == [
        "| calls | 4 | 4 | 1.00 |",
        "| queries refused | 1 | 1 | 1.00 |",
        "| valid at the first try | 2 | 1 | 2.00 |",
        "| valid by the third try | 3 | 2 | 1.50 |",
        "| right answers | 1 | 2 | 0.50 |",
    ]
    *parts, whole = (int(line.split("|")[2].replace(",", "")) for line in report.splitlines()[-11:-6])
    assert all(parts[:2]) and sum(parts) == whole


def test_a_trial_moves_instructions_into_the_policy_and_pastes_them_for_one_sql_arm(tmp_path):
    source, trial = spider_layout(tmp_path / "source", ["SELECT title FROM book"]), tmp_path / "trial"
    entry = json.loads((source / "questions.jsonl").read_text("utf-8-sig"))
    facts = ["BIG (big book) = over 300 pages", "Sort titles in order."]
    entries = [
        entry | {"id": at, "sql": f"SELECT {at} FROM book", "instructions": fact} for at, fact in enumerate(facts)
    ]
    (source / "questions.jsonl").write_text("\n".join(map(json.dumps, entries)))
    script("trial", "start", trial, source, "--count", 2, "--knowledge")

    assert "300" not in script("trial", "ask", trial).stdout.partition("Database")[2]
    told = script("trial", "ask", trial, 1, "describe_query_resource").stdout
    assert 'Term "BIG (big book)": over 300 pages' in told and "Note: Sort titles in order." in told
    plain, informed = (
        script("trial", arm, trial, 1, "describe_database").stdout for arm in ("ask-sql", "ask-informed-sql")
    )
    assert informed == plain.strip() + "".join(f"\n- {fact}" for fact in facts) + "\n"
    assert "| plans | SQL | SQL and knowledge | against SQL |" in script("trial", "score", trial).stdout
