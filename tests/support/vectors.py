"""A table of notes with vectors, in each of the forms that an engine can hold them."""

import json
import struct

STORAGES = {
    "sqlite": ["binary", "text", "json"],
    "postgres": ["vector", "binary", "json"],
    "mysql": ["vector", "binary", "json"],
    "mariadb": ["binary", "json"],
    "duckdb": ["vector", "FLOAT[]", "binary", "json"],
}


def stored(vector, storage):
    if vector is None:
        return None
    return struct.pack(f"<{len(vector)}f", *vector) if storage == "binary" else json.dumps(vector)


def create_notes(database, storage, dimensions, rows):
    """A row is an id, a tenant and a vector. The topic says if the id is `even` or `odd`; every tenth is deleted."""
    native = f"FLOAT[{dimensions}]" if database.engine == "duckdb" else f"vector({dimensions})"
    if (storage, database.engine) == ("vector", "mysql"):
        # PyMySQL sends bytes as a string, which that type does not take.
        create_notes(database, "binary", dimensions, rows).execute(f"ALTER TABLE notes MODIFY embedding {native}")
        return database
    if (storage, database.engine) == ("vector", "postgres"):
        database.execute("CREATE EXTENSION vector")
    columns = {"id": "integer", "tenant_id": "integer", "topic": "string", "deleted": "boolean"}
    columns["embedding"] = native if storage == "vector" else storage
    values = [
        [key, tenant, "odd" if key % 2 else "even", key % 10 == 0, stored(vector, storage)]
        for key, tenant, vector in rows
    ]
    database.create_table("notes", columns, values, "id")
    return database


def notes_policy(dimensions, embedder_url):
    notes = {
        "scope": {"column": "tenant_id", "operator": "=", "value": {"caller": "tenant_id"}},
        "soft_delete": "deleted",
        "open": True,
        "columns": {"id": {}, "topic": {}, "embedding": {"type": "vector", "dimensions": dimensions}},
        "relations": {"itself": {"resource": "notes", "match": {"id": "id"}}},
    }
    return {
        "caller": {"tenant_id": "integer", "roles": ["string"]},
        "embedders": {"default": {"url": embedder_url, "model": "a-model"}},
        "resources": {"notes": notes},
    }


def search(text, min_similarity=None, **clauses):
    similar = {"column": "embedding", "text": text, "min_similarity": min_similarity}
    return {"resource": "notes", "select": [{"column": "id"}], "similar": similar} | clauses
