"""A server on loopback, and load for it from wrk."""

import contextlib
import http.client
import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import jwt

from speed import Json, Mismatch
from speed.usual_work import SECRET, Ask

SECONDS = 2


@dataclass
class Post:
    path: str
    headers: dict[str, str]
    body: Json

    def on_the_wire(self, port: int) -> str:
        body = json.dumps(self.body)
        headers = {"Host": f"127.0.0.1:{port}", "Content-Type": "application/json", "Content-Length": len(body)}
        lines = [
            f"POST {self.path} HTTP/1.1",
            *(f"{name}: {value}" for name, value in (headers | self.headers).items()),
        ]
        return "\r\n".join([*lines, "", body])


def bearer(ask: Ask) -> dict[str, str]:
    claims = {
        "iss": "bench",
        "aud": "querygate",
        "sub": ask.caller["id"],
        "org": ask.tenant,
        "exp": int(time.time()) + 86_400,
    }
    return {"Authorization": f"Bearer {jwt.encode(claims, SECRET)}"}


@contextlib.contextmanager
def listening(command: Sequence[object], port: int, folder: Path, env: dict[str, str]) -> Iterator[int]:
    """Gives the server's process id. Its log goes to a file, as it would in use."""
    with (folder / "server.log").open("wb") as log:
        words = list(map(str, command))
        process = subprocess.Popen(words, cwd=folder, env=os.environ | env, stdout=log, stderr=log)
    try:
        patience = time.monotonic() + 60
        while process.poll() is None and time.monotonic() < patience:
            with contextlib.suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.02)
        else:
            raise RuntimeError(f"{words[0]} did not start: {(folder / 'server.log').read_text()}")
        yield process.pid
    finally:
        process.kill()
        process.wait()


def send(port: int, post: Post) -> str:
    with socket.create_connection(("127.0.0.1", port), 30) as connection:
        connection.sendall(post.on_the_wire(port).encode())
        response = http.client.HTTPResponse(connection)
        response.begin()
        return response.read().decode()


def load(port: int, posts: list[Post], connections: int, folder: Path) -> Json:
    """Sends the posts in a circle. Gives the rate and the latencies, having checked that whole answers came."""
    script, requests = Path(__file__).with_name("requests.lua"), folder / "requests"
    requests.write_text("".join(post.on_the_wire(port) + "\f" for post in posts), newline="")
    command = ["wrk", "-t1", f"-c{connections}", f"-d{SECONDS}s", "--timeout=30s", "-s", str(script)]
    output = subprocess.check_output([*command, f"http://127.0.0.1:{port}", "--", str(requests)], text=True)
    found: Json = json.loads(output.splitlines()[-1])
    if found["errors"] or found["bytes_each"] < 0.9 * len(send(port, posts[0])):
        raise Mismatch(f"Some requests under load were not answered with rows: {found}")
    return found
