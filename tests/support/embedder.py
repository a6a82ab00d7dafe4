"""An OpenAI-compatible embeddings endpoint on loopback."""

import contextlib
import json
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Received = namedtuple("Received", "path headers body")
Reply = namedtuple("Reply", "status body headers", defaults=[{}])

# Faults that are no reply at all.
HANG = "hang"
HANG_UP = "hang up"


def embedding_reply(vector):
    return Reply(200, {"object": "list", "data": [{"object": "embedding", "index": 0, "embedding": vector}]})


def error_reply(status, message, code=None, **headers):
    return Reply(status, {"error": {"message": message, "type": "error", "code": code}}, headers)


class Embedder:
    """`embed` turns a text into a list of numbers. Each entry of `faults` answers one request in its place."""

    def __init__(self, embed):
        self.embed = embed
        self.faults = []
        self.received = []
        self._closing = threading.Event()
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                with contextlib.suppress(ConnectionError):
                    answer(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host, self.port = self._server.server_address
        self.url = f"http://{self.host}:{self.port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def _answer(self, request):
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        self.received.append(Received(request.path, request.headers, body))
        reply = self.faults.pop(0) if self.faults else embedding_reply(self.embed(body["input"]))
        if reply == HANG:
            self._closing.wait()
        if reply in (HANG, HANG_UP):
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        request.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **reply.headers,
        }.items():
            request.send_header(name.replace("_", "-"), str(value))
        request.end_headers()
        request.wfile.write(content)

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
