"""A gRPC client for tests: `await api.play_move(table_id=…, move={"notation": …})`."""

import json
import re
from contextlib import contextmanager

import grpc
import pytest
from google.protobuf import descriptor_pool
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2, status_pb2

import rulekeeper.server.lifecycle  # noqa: F401  (puts every service into the descriptor pool)
from harness.programs import ROOT, WAIT_TIMEOUT
from rulekeeper.v1.tables_pb2 import PlayTableRequest

SERVICES = [
    descriptor_pool.Default().FindServiceByName(f"rulekeeper.v1.{name}")
    for file in sorted((ROOT / "proto/rulekeeper/v1").glob("*.proto"))
    for name in re.findall(r"^service (\w+)", file.read_text(), re.MULTILINE)
]
METHODS = {
    re.sub("(?<!^)(?=[A-Z])", "_", method.name).lower(): method
    for service in SERVICES
    for method in service.methods
}


class Refused(Exception):
    def __init__(self, status):
        self.code = next(code.name for code in grpc.StatusCode if code.value[0] == status.code)
        info, localized = error_details_pb2.ErrorInfo(), error_details_pb2.LocalizedMessage()
        for detail in status.details:
            detail.Unpack(info) or detail.Unpack(localized)
        self.reason = info.reason
        self.metadata = dict(info.metadata)
        self.localized = localized
        self.message = status.message
        super().__init__(self.code, self.reason, status.message)

    @classmethod
    def from_error(cls, error):
        details = dict(tuple(error.trailing_metadata() or ())).get("grpc-status-details-bin")
        if details:
            return cls(status_pb2.Status.FromString(details))
        return cls(status_pb2.Status(code=error.code().value[0], message=error.details()))


@contextmanager
def refused(code, reason=None):
    with pytest.raises(Refused) as caught:
        yield caught
    assert (caught.value.code, caught.value.reason) == (code, reason or caught.value.reason)


def unpack(payload):
    kind = descriptor_pool.Default().FindMessageTypeByName(payload.TypeName())
    return GetMessageClass(kind).FromString(payload.value)


class Api:
    def __init__(self, channel, token=None, language=None):
        self.channel = channel
        self.token = token
        self.language = language

    def holding(self, token):
        return Api(self.channel, token, self.language)

    def speaking(self, language):
        return Api(self.channel, self.token, language)

    @property
    def metadata(self):
        headers = {
            "authorization": self.token and f"Bearer {self.token}",
            "accept-language": self.language,
        }
        return [(name, value) for name, value in headers.items() if value]

    def __getattr__(self, name):
        method = METHODS[name]
        request_type = GetMessageClass(method.input_type)
        path = f"/{method.containing_service.full_name}/{method.name}"
        codecs = (request_type.SerializeToString, GetMessageClass(method.output_type).FromString)
        options = {"metadata": self.metadata, "timeout": 2 * WAIT_TIMEOUT}

        async def unary(**fields):
            try:
                return await self.channel.unary_unary(path, *codecs)(
                    request_type(**fields), **options
                )
            except grpc.aio.AioRpcError as error:
                raise Refused.from_error(error) from None

        if method.client_streaming:
            return lambda: PlayStream(self.channel.stream_stream(path, *codecs)(**options))
        if method.server_streaming:
            start = self.channel.unary_stream(path, *codecs)
            return lambda **fields: Stream(start(request_type(**fields), **options))
        return unary


class Stream:
    def __init__(self, call):
        self.call = call

    async def opened(self):
        await self.call.initial_metadata()
        return self

    async def next(self):
        """The next message, or None at the end."""
        try:
            message = await self.call.read()
        except grpc.aio.AioRpcError as error:
            raise Refused.from_error(error) from None
        return None if message is grpc.aio.EOF else message

    async def take(self, count):
        return [await self.next() for _ in range(count)]

    async def rest(self):
        messages = []
        while (message := await self.next()) is not None:
            messages.append(message)
        return messages


class PlayStream(Stream):
    """Sends and reads PlayTable's instructions and replies one at a time."""

    def __init__(self, call):
        super().__init__(call)
        self._replies = []

    async def send(self, **instruction):
        await self.call.write(PlayTableRequest(instructions=[instruction]))

    async def next(self):
        if not self._replies and (message := await super().next()):
            self._replies += message.replies
        return self._replies.pop(0) if self._replies else None


async def server_sent_events(response):
    """Yield each event of an httpx response as a dict of its fields, with `data` parsed."""
    event = {}
    async for line in response.aiter_lines():
        if line:
            name, _, value = line.partition(": ")
            event[name or "comment"] = json.loads(value) if name == "data" else value
        else:
            yield event
            event = {}
