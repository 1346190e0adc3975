"""The baseline: a grpc.aio server on uvloop that answers an empty message with another."""

import json
import sys
from typing import Any

import grpc
import uvloop
from google.protobuf.empty_pb2 import Empty

SERVICE, METHOD = "benchmarks.Empty", "Call"


async def _answer(request: Empty, context: Any) -> Empty:
    return Empty()


async def _serve() -> None:
    handler: Any = grpc.unary_unary_rpc_method_handler(
        _answer, Empty.FromString, Empty.SerializeToString
    )
    server = grpc.aio.server()
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(SERVICE, {METHOD: handler})]
    )
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(json.dumps({"event": "serving", "grpc": f"127.0.0.1:{port}"}), file=sys.stderr)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(_serve())
