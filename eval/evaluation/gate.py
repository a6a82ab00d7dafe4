"""The querygate program, with the policy that it drafts for one database."""

import datetime as dt
import json
import os
import re
import subprocess
from decimal import Decimal
from pathlib import Path
from typing import Any

import yaml

from evaluation.databases import Database, Row, Table
from translator.schema import Column, Relation, Resource, Schema
from translator.terms import Json

MOST_ROWS = 1_000_000
# Whole answers are compared, so these are raised. Every limit on a plan's shape stays as drafted.
RESULT_LIMITS = f"max_rows: {MOST_ROWS}, max_result_bytes: 1000000000, timeout_ms: 120000"


class Refused(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def read_resource(name: str, settings: dict[str, Any], table: Table, relations: list[Relation]) -> Resource:
    listed = settings.get("columns") or {}
    keys = {key.lower() for key in table.keys} | {own for relation in relations for own, _ in relation.match}
    columns = {}
    for column, declared in table.columns.items():
        drafted = listed.get(column)
        kind = (drafted or {}).get("type", "untyped")
        width = 0 if kind != "integer" else 8 if declared == "bigint" else 4
        exposed = None if drafted is None else drafted.get("as", column)
        columns[column.lower()] = Column(exposed, kind, width, column.lower() in keys)
    return Resource(name, columns, relations, frozenset(settings.get("relations", {})))


def read_schema(policy: str, tables: list[Table]) -> Schema:
    # Every scalar is read as text: a column may be named `on` or `2020`.
    resources = yaml.load(policy, Loader=yaml.BaseLoader)["resources"]
    schema: Schema = {}
    for name, settings in resources.items():
        named = [each for each in tables if each.name == settings.get("table", name)]
        table = next((each for each in named if each.schema == settings.get("schema", "public")), named[0])
        relations = [
            Relation(
                key,
                each["resource"],
                each.get("many") == "true",
                frozenset((a.lower(), b.lower()) for a, b in each["match"].items()),
            )
            for key, each in settings.get("relations", {}).items()
            if "match" in each
        ]
        resource = schema[f"{table.schema}.{table.name}".lower()] = read_resource(name, settings, table, relations)
        if "schema" not in settings or table.name.lower() not in schema:
            schema[table.name.lower()] = resource
    return schema


def with_deleted_rows(draft: str) -> str:
    """The gold SQL reads every row, whatever marks it as deleted."""
    return re.sub(r"(?m)^    soft_delete: .*\n", "", draft)


class Gate:
    def __init__(self, program: Path, database: Database, folder: Path) -> None:
        self.program, self.url = program, database.url
        tables = database.tables()
        schemas = sorted({table.schema for table in tables}) if database.engine == "postgres" else []
        options = [word for schema in schemas for word in ("--schema", schema)]
        # The gold SQL takes a column of text for text, whatever that spells.
        drafted = self.call("init", database.url, "--open", "--no-sample", "-o", "-", *options)
        if drafted.returncode != 0:
            raise Refused("init", drafted.stderr.strip())
        self.schema = read_schema(drafted.stdout, tables)
        self.policy = re.sub(
            r"(?m)^source: .*", 'source: "${DATABASE_URL}"', with_deleted_rows(drafted.stdout), count=1
        )
        self.policy = re.sub(r"(?m)^limits: \{", f"limits: {{{RESULT_LIMITS}, ", self.policy, count=1)
        self.policy_path = folder / "querygate.yaml"
        self.policy_path.write_text(self.policy, "utf-8")

    def call(self, *arguments: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
        environment = os.environ | {"DATABASE_URL": self.url}
        command = [self.program, *arguments]
        return subprocess.run(command, input=stdin, env=environment, capture_output=True, encoding="utf-8", check=False)

    def run(self, plan: Json, now: dt.datetime) -> list[Row]:
        options = ("-p", self.policy_path, "--format", "json", "--now", now.isoformat())
        done = self.call("query", "-", *options, stdin=json.dumps(plan))
        if done.returncode == 1:
            first = json.loads(done.stdout)["errors"][0]
            raise Refused(first["code"], f"{first['path']}: {first['message']}")
        if done.returncode != 0:
            raise Refused(f"exit status {done.returncode}", " ".join(done.stderr.split()))
        return [list(row.values()) for row in json.loads(done.stdout, parse_float=Decimal)["rows"]]


def unlimited(plan: Json) -> Json:
    """Without a limit, a plan would get the policy's default of 100 rows."""
    return plan | {"limit": min(plan.get("limit", MOST_ROWS), MOST_ROWS)}
