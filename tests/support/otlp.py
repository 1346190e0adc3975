"""An OTLP receiver on both protocols, which keeps what it is sent."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as pb
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2_grpc as rpc

from harness.programs import wait_for


def attributes_of(message):
    return {x.key: getattr(x.value, x.value.WhichOneof("value")) for x in message.attributes}


class Receiver(rpc.TraceServiceServicer):
    def __init__(self):
        self.batches = []
        self.endpoints = {}

    def Export(self, request, context=None):  # noqa: N802
        self.batches += request.resource_spans
        return pb.ExportTraceServiceResponse()

    @property
    def spans(self):
        return [span for x in self.batches for scope in x.scope_spans for span in scope.spans]

    def named(self, ending, count=1):
        """Wait for some spans, and return them."""

        def found():
            spans = [span for span in self.spans if span.name.endswith(ending)]
            return spans if len(spans) >= count else None

        return wait_for(found, f"the span {ending}")

    def children_of(self, parent):
        return [span for span in self.spans if span.parent_span_id == parent.span_id]


@contextmanager
def receiving():
    receiver = Receiver()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            assert self.path == "/v1/traces"
            body = self.rfile.read(int(self.headers["content-length"]))
            receiver.Export(pb.ExportTraceServiceRequest.FromString(body))
            self.send_response(200)
            self.end_headers()

    server = grpc.server(ThreadPoolExecutor(1))
    rpc.add_TraceServiceServicer_to_server(receiver, server)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        ports = {"grpc": server.add_insecure_port("127.0.0.1:0"), "http/protobuf": http.server_port}
        receiver.endpoints = {name: f"http://127.0.0.1:{port}" for name, port in ports.items()}
        server.start()
        threading.Thread(target=http.serve_forever, args=[0.05]).start()
        try:
            yield receiver
        finally:
            http.shutdown()
            server.stop(0).wait()
