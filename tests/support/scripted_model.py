"""A model on loopback that makes the tool calls of a script, in OpenAI's and in Anthropic's protocol."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedModel:
    """`calls` are pairs of a tool's name and its arguments. After the last, it answers with that call's result."""

    def __init__(self, calls):
        self.calls = calls
        self.requests = []
        self.results = []
        self._conversation = []
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                content = json.dumps(answer(self.path, request)).encode()
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def _answer(self, path, request):
        self.requests.append(request)
        return {"/v1/chat/completions": self._as_openai, "/v1/messages": self._as_anthropic}[path.partition("?")[0]](
            request
        )

    def _next_call(self, results):
        """`results` pairs each call's id with its text. Gives the id, name and arguments, or nothing at the end."""
        assert [call_id for call_id, _ in results] == [f"call_{step}" for step in range(len(results))]
        self.results = [text for _, text in results]
        return (f"call_{len(results)}", *self.calls[len(results)]) if len(results) < len(self.calls) else None

    def _as_openai(self, request):
        results = [(each["tool_call_id"], each["content"]) for each in request["messages"] if each["role"] == "tool"]
        if call := self._next_call(results):
            function = {"name": call[1], "arguments": json.dumps(call[2])}
            message = {"content": None, "tool_calls": [{"id": call[0], "type": "function", "function": function}]}
        else:
            message = {"content": self.results[-1]}
        choice = {"index": 0, "message": {"role": "assistant"} | message}
        return {
            "id": f"chatcmpl-{len(results)}",
            "object": "chat.completion",
            "created": 1,
            "model": request["model"],
            "choices": [choice | {"finish_reason": "tool_calls" if call else "stop"}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }

    def _as_anthropic(self, request):
        # In a thread, the server keeps the conversation, and a request has only what is new.
        continues = request.get("thread", {"type": "create"})["type"] != "create"
        self._conversation = self._conversation * continues + request["messages"]
        blocks = [block for each in self._conversation[1:] if each["role"] == "user" for block in each["content"]]
        if call := self._next_call([(block["tool_use_id"], block["content"]) for block in blocks]):
            block = {"type": "tool_use", "id": call[0], "name": call[1], "input": call[2]}
        else:
            block = {"type": "text", "text": self.results[-1]}
        return {
            "id": f"msg_{len(blocks)}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": [block],
            "stop_reason": "tool_use" if call else "end_turn",
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }

    def close(self):
        self._server.shutdown()
        self._server.server_close()
