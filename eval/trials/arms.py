"""The tools that a trial compares: querygate's, and a plain SQL runner with or without the policy's knowledge."""

import json
import sqlite3
import subprocess
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from evaluation import Unusable, find_program, with_clock
from evaluation.weights import compact
from trials.folder import PAGE, Task, Trial

# Zero if the call succeeded, and the reply.
Reply = tuple[int, str]


@dataclass
class Arm:
    name: str
    # The subcommand that the model is given.
    command: str
    query_tool: str
    definitions: Callable[[Trial, Task], str]
    call: Callable[[Trial, Task, str, str], Reply]


def run_querygate(trial: Trial, task: Task, command: str, *words: str, stdin: str = "") -> Reply:
    """Only standard output is passed on: the rest is for the operator."""
    options = ("-p", str(trial.policy_path(task)), "--now", trial.now.isoformat())
    line = [str(find_program()), command, *options, *words]
    done = subprocess.run(line, input=stdin, capture_output=True, encoding="utf-8", check=False)
    if not done.stdout:
        raise Unusable(f"querygate {command} ended with status {done.returncode}: {done.stderr.strip()}")
    return done.returncode, done.stdout.strip()


def plan_definitions(trial: Trial, task: Task) -> str:
    return compact(json.loads(run_querygate(trial, task, "tools", "--for", "anthropic")[1]))


def plan_call(trial: Trial, task: Task, tool: str, arguments: str) -> Reply:
    return run_querygate(trial, task, "call", "--", tool, "-", stdin=arguments)


SQL_TOOLS = [
    {
        "name": "describe_database",
        "description": "Returns the CREATE TABLE statement of every table.",
        "input_schema": {"type": "object", "properties": {}},
    },
    {
        "name": "run_sql",
        "description": f"Runs one read-only SQLite statement, and returns at most {PAGE} rows.",
        "input_schema": {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]},
    },
]


def sql_rows(cursor: sqlite3.Cursor) -> str:
    """Rows are objects, as querygate's are by default, so a repeated column name is numbered."""
    labels = [column[0] for column in cursor.description or []]
    names = [f"{label}:{place}" if label in labels[:place] else label for place, label in enumerate(labels)]
    rows = cursor.fetchmany(PAGE + 1)
    listed = [dict(zip(names, row, strict=True)) for row in rows[:PAGE]]
    return compact({"truncated": True, "rows": listed} if len(rows) > PAGE else {"rows": listed})


def sql_call(trial: Trial, task: Task, tool: str, arguments: str) -> Reply:
    with closing(sqlite3.connect(f"{trial.database_path(task).resolve().as_uri()}?mode=ro", uri=True)) as database:
        if tool == "describe_database":
            statements = database.execute("SELECT sql FROM sqlite_master WHERE type IN ('table', 'view')")
            return 0, "\n".join(" ".join(sql.split()) for (sql,) in statements)
        if tool != "run_sql":
            return 1, compact({"error": "The tools are describe_database and run_sql."})
        try:
            return 0, sql_rows(database.execute(with_clock(json.loads(arguments)["sql"], trial.now)))
        except sqlite3.Error as error:
            return 1, compact({"error": str(error)})
        except (ValueError, KeyError, TypeError):
            return 1, compact({"error": 'Send {"sql": "…"}, and select no blob.'})


def informed_sql_call(trial: Trial, task: Task, tool: str, arguments: str) -> Reply:
    status, reply = sql_call(trial, task, tool, arguments)
    return status, reply + (trial.facts_path(task).read_text("utf-8") if tool == "describe_database" else "")


PLANS = Arm("plans", "ask", "query_data", plan_definitions, plan_call)
SQL = Arm("SQL", "ask-sql", "run_sql", lambda trial, task: compact(SQL_TOOLS), sql_call)
INFORMED_SQL = Arm("SQL and knowledge", "ask-informed-sql", "run_sql", SQL.definitions, informed_sql_call)
ARMS = (PLANS, SQL, INFORMED_SQL)
