"""The harness's `rulekeeper serve` processes, with the tests' ways of calling them."""

import json
import subprocess
from contextlib import asynccontextmanager

import grpc

from harness import replicas
from harness.programs import program
from harness.replicas import API_KEY, RULEKEEPER, environment
from tests.support.client import Api

__all__ = ["API_KEY", "RULEKEEPER", "Replica", "environment"]


class Replica(replicas.Replica):
    @asynccontextmanager
    async def api(self):
        async with grpc.aio.insecure_channel(self.grpc) as channel:
            yield Api(channel, self.key)

    def call(self, method, **request):
        """Call a method such as "RulesService/NewGame" with grpcurl, and parse its reply."""
        return json.loads(self.grpcurl(f"rulekeeper.v1.{method}", data=request))

    def grpcurl(self, *arguments, data=None, token=None, check=True):
        command = [program("grpcurl"), "-plaintext", "-emit-defaults"]
        if token := token or self.key:
            command += ["-H", f"authorization: Bearer {token}"]
        if data is not None:
            command += ["-d", json.dumps(data)]
        done = subprocess.run([*command, self.grpc, *arguments], capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done.stdout + done.stderr
