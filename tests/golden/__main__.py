"""Saves each engine's catalog of the corpus's tables, from a real server."""

import contextlib
import json
import sys
import tempfile
from pathlib import Path

from model.rig import TABLE_PREFIX
from model.schema import TABLES
from support.database import FILE_ENGINES, Database
from support.servers import Servers
from support.trino_server import Trino, TrinoDatabase

from .corpus import FOLDER, SHOP, URLS, Compiler


def new_database(engine, folder, stack):
    if engine == "trino":
        server = Trino().create()
        stack.callback(server.remove)
        return TrinoDatabase(server)
    servers = stack.enter_context(contextlib.closing(Servers()))
    database = Database(engine, server=None if engine in FILE_ENGINES else servers[engine], folder=folder)
    stack.callback(database.drop)
    return database


def save_catalog(engine):
    tables = SHOP | {
        TABLE_PREFIX + name: {"columns": {column: field.storage for column, field in fields.items()}}
        for name, fields in TABLES.items()
    }
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = new_database(engine, folder, stack)
        for name, table in tables.items():
            key = table.get("key", "id" if "id" in table["columns"] else None)
            database.create_table(name, table["columns"], [], key)
        compiler = stack.enter_context(Compiler(folder))
        policy = {"version": 1, "source": database.url, "resources": {name: {"scope": "public"} for name in tables}}
        catalog = compiler.request("catalog", policy=compiler.write_policy(policy))
    catalog["tables"] = [table for table in catalog["tables"] if table["name"] in tables]
    text = json.dumps(catalog).replace(database.name, "shop").replace('"fields": ', '"fields":\n')
    (FOLDER / "catalogs" / f"{engine}.json").write_text(text.replace("]}, ", "]},\n") + "\n")


for name in sys.argv[1:] or URLS:
    save_catalog(name)
