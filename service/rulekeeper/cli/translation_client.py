"""Calls a running server's TranslationService."""

import time
from collections.abc import Iterator
from typing import Any

import grpc
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from rulekeeper.cli.credential import TOKEN_VARIABLE, authorization
from rulekeeper.cli.failure import fail
from rulekeeper.v1 import translation_pb2 as pb

_SERVICE = pb.DESCRIPTOR.services_by_name["TranslationService"]
_WAIT_TIMEOUT = 30
_PAUSES = (0.25, 0.5, 1.0)
_WILL_PASS = (grpc.StatusCode.RESOURCE_EXHAUSTED, grpc.StatusCode.UNAVAILABLE)
_ABOUT_THE_REQUEST = (
    grpc.StatusCode.INVALID_ARGUMENT,
    grpc.StatusCode.FAILED_PRECONDITION,
    grpc.StatusCode.ABORTED,
    grpc.StatusCode.NOT_FOUND,
)
_PAGE_SIZE = 100


class RefusedError(Exception):
    """The server turned one request down, and may well take the next."""


class TranslationClient:
    def __init__(self, server: str, *, tls: bool) -> None:
        if "://" in server:
            fail("--server takes the gRPC address as HOST:PORT, such as 127.0.0.1:50051", 2)
        self._server = server
        self._metadata = tuple(authorization().items())
        self._channel = (
            grpc.secure_channel(server, grpc.ssl_channel_credentials())
            if tls
            else grpc.insecure_channel(server)
        )

    def strings(self, language: str, module: str = "") -> Iterator[pb.SourceString]:
        request = pb.ListStringsRequest(language=language, module=module, page_size=_PAGE_SIZE)
        while True:
            page = self.call("ListStrings", request)
            yield from page.strings
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def call(self, name: str, request: Message) -> Any:
        """Retries are safe for every method used here. What no request could survive is fatal."""
        response_type = GetMessageClass(_SERVICE.methods_by_name[name].output_type)
        send: Any = self._channel.unary_unary(
            f"/{_SERVICE.full_name}/{name}",
            type(request).SerializeToString,
            response_type.FromString,
        )
        pauses = iter(_PAUSES)
        while True:
            try:
                return send(request, metadata=self._metadata, timeout=_WAIT_TIMEOUT)
            except grpc.RpcError as error:
                if error.code() in _ABOUT_THE_REQUEST:
                    raise RefusedError(error.details()) from None
                if error.code() not in _WILL_PASS or not (pause := next(pauses, 0)):
                    refused = error.code() is grpc.StatusCode.UNAUTHENTICATED
                    hint = f" Set {TOKEN_VARIABLE} to an API key or a player token." * refused
                    fail(f"{self._server}: {error.details()}{hint}")
                time.sleep(pause)
