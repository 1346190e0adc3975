"""Real `rulekeeper serve` processes."""

import json
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path

import grpc

from harness.programs import program, wait_for
from tests.support.client import Api

API_KEY = "key-for-the-tests-0123456789"
RULEKEEPER = Path(sys.executable).with_name("rulekeeper")

_numbers = count(1)


def environment(**settings):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("RULEKEEPER_")}
    return inherited | {f"RULEKEEPER_{k.upper()}": str(v) for k, v in settings.items()}


class Replica:
    """Settings are passed as variables. It listens on free loopback ports."""

    def __init__(self, folder, *, command=RULEKEEPER, **settings):
        self._log_file = folder / f"replica-{next(_numbers)}.log"
        self.key = str(settings.get("api_keys", "")).partition(",")[0] or None
        with self._log_file.open("w") as log:
            self.process = subprocess.Popen(
                [command, "serve"],
                cwd=folder,
                env=environment(**{"grpc_port": 0, "http_port": 0, **settings}),
                stdout=log,
                stderr=log,
            )

    def __enter__(self):
        try:
            serving = wait_for(self._announcement, "the server to start")
        except BaseException:
            self.kill()
            raise
        self.grpc, self.http = serving["grpc"], serving["http"]
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def output(self):
        return self._log_file.read_text()

    @property
    def log(self):
        return [json.loads(line) for line in self.output.split("\n")[:-1]]

    @asynccontextmanager
    async def api(self):
        async with grpc.aio.insecure_channel(self.grpc) as channel:
            yield Api(channel, self.key)

    def grpcurl(self, *arguments, data=None, token=None, check=True):
        command = [program("grpcurl"), "-plaintext", "-emit-defaults"]
        if token := token or self.key:
            command += ["-H", f"authorization: Bearer {token}"]
        if data is not None:
            command += ["-d", json.dumps(data)]
        done = subprocess.run([*command, self.grpc, *arguments], capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done.stdout + done.stderr

    def _announcement(self):
        assert self.process.poll() is None, self.output
        return next((line for line in self.log if line["event"] == "serving"), None)
