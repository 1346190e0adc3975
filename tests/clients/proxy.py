"""A gRPC proxy that ends each stream with no error, as soon as it has passed on one reply."""

from contextlib import asynccontextmanager

import grpc


class ClosingProxy(grpc.GenericRpcHandler):
    def __init__(self, channel, address):
        self.address = address
        self.streams = 0
        self._channel = channel

    def service(self, details):
        metadata = [each for each in details.invocation_metadata if each[0] == "authorization"]

        async def forward(requests, context):
            self.streams += 1
            call = self._channel.stream_stream(details.method)(metadata=metadata)
            try:
                await call.write(await context.read())
                await context.write(await call.read())
            finally:
                call.cancel()

        return grpc.stream_stream_rpc_method_handler(forward)


@asynccontextmanager
async def closing_proxy(target):
    server = grpc.aio.server()
    async with grpc.aio.insecure_channel(str(target)) as channel:
        proxy = ClosingProxy(channel, f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}")
        server.add_generic_rpc_handlers([proxy])
        await server.start()
        try:
            yield proxy
        finally:
            await server.stop(None)
