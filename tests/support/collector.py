"""Takes OTLP over HTTP on loopback, and reads it with OpenTelemetry's own protocol types."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from google.protobuf import json_format
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


def with_protobuf_ids(node):
    """OTLP's JSON differs from Protobuf's only in writing ids as hex."""
    ids = {"traceId", "spanId", "parentSpanId"}
    return {
        key: base64.b64encode(bytes.fromhex(value)).decode() if key in ids else value for key, value in node.items()
    }


def attributes_of(holder):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in holder.attributes}


class Collector(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Routes)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.bodies, self.status = [], 200
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def batches(self):
        parsed = (json.loads(body, object_hook=with_protobuf_ids) for body in self.bodies)
        return [
            batch
            for each in parsed
            for batch in json_format.ParseDict(each, ExportTraceServiceRequest()).resource_spans
        ]

    def spans(self):
        return [span for batch in self.batches() for scope in batch.scope_spans for span in scope.spans]


class _Routes(BaseHTTPRequestHandler):
    def do_POST(self):
        assert (self.path, self.headers["Content-Type"]) == ("/v1/traces", "application/json")
        self.server.headers = self.headers
        self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass
