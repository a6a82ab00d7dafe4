"""Stores a vector for each article in ./support.db. querygate never writes, so this is the application's job.

EMBEDDINGS_BASE_URL names the endpoint. The model must be the one in querygate.yaml.
"""

import json
import os
import sqlite3
import struct
import sys
import urllib.request

MODEL = "all-minilm"


def embed(base_url: str, text: str) -> bytes:
    request = urllib.request.Request(
        base_url.rstrip("/") + "/embeddings",
        json.dumps({"model": MODEL, "input": text}).encode(),
        {"Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request, timeout=60) as reply:
        vector = json.load(reply)["data"][0]["embedding"]
    return struct.pack(f"<{len(vector)}f", *vector)


def main() -> None:
    base_url = os.environ.get("EMBEDDINGS_BASE_URL") or sys.exit("Set EMBEDDINGS_BASE_URL, as README.md says.")
    try:
        with sqlite3.connect("file:support.db?mode=rw", uri=True) as database:
            articles = database.execute("SELECT id, title || '. ' || body FROM articles").fetchall()
            for key, text in articles:
                database.execute("UPDATE articles SET embedding = ? WHERE id = ?", (embed(base_url, text), key))
    except sqlite3.Error as error:
        sys.exit(f"support.db: {error}. Make it with: sqlite3 support.db < schema.sql")
    except OSError as error:
        sys.exit(f"The endpoint at EMBEDDINGS_BASE_URL failed: {error}")
    print(f"Indexed {len(articles)} articles.")


if __name__ == "__main__":
    main()
