"""PlayTable over a WebSocket, as a browser would speak it."""

import json
from contextlib import asynccontextmanager

from google.protobuf import json_format
from websockets.asyncio.client import connect

from rulekeeper.v1.tables_pb2 import PlayTableRequest, PlayTableResponse

JSON, PROTO = "rulekeeper.v1.json", "rulekeeper.v1.proto"


def dial(address, protocol=JSON, **options):
    url = f"ws://{str(address).removeprefix('http://')}/v1/tables:play"
    return connect(url, subprotocols=[protocol], proxy=None, max_size=None, **options)


@asynccontextmanager
async def play_socket(address, token, protocol=JSON, **first_frame):
    async with dial(address, protocol) as connection:
        if token:
            first_frame["authorization"] = f"Bearer {token}"
        await connection.send(json.dumps(first_frame))
        yield PlaySocket(connection)


class PlaySocket:
    """Sends and reads instructions and replies one at a time."""

    def __init__(self, connection):
        self.connection = connection
        self._is_json = connection.subprotocol == JSON
        self._replies = []

    async def send(self, **instruction):
        request = PlayTableRequest(instructions=[instruction] if instruction else [])
        encode = json_format.MessageToJson if self._is_json else PlayTableRequest.SerializeToString
        await self.connection.send(encode(request))

    async def response(self):
        frame = await self.connection.recv()
        assert isinstance(frame, str) == self._is_json
        if self._is_json:
            return json_format.Parse(frame, PlayTableResponse())
        return PlayTableResponse.FromString(frame)

    async def next(self):
        if not self._replies:
            self._replies += (await self.response()).replies
        return self._replies.pop(0)

    async def ending(self):
        """The last frame's error, and the close frame's code and reason."""
        error = (await self.next()).error
        await self.connection.wait_closed()
        return error, self.connection.close_code, self.connection.close_reason
