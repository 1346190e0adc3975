"""Real `rulekeeper serve` processes."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, Self

from harness.programs import wait_for

API_KEY = "key-for-the-tests-0123456789"
RULEKEEPER = Path(sys.executable).with_name("rulekeeper")

_numbers = count(1)


def environment(**settings: object) -> dict[str, str]:
    """This process's variables, with these settings in place of any that it has."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("RULEKEEPER_")}
    return inherited | {f"RULEKEEPER_{k.upper()}": str(v) for k, v in settings.items()}


class ServerProcess:
    """A server that logs its addresses in a JSON line whose event is "serving".

    It starts when it is made, so several can start at once. A `with` block waits for that line,
    and kills the server at its end.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        log_file: Path,
        variables: Mapping[str, str],
        cwd: Path | None = None,
    ) -> None:
        self._log_file = log_file
        with log_file.open("w") as log:
            self.process = subprocess.Popen(command, cwd=cwd, env=variables, stdout=log, stderr=log)

    def __enter__(self) -> Self:
        try:
            serving = wait_for(self._announcement, "the server to start")
        except BaseException:
            self.kill()
            raise
        self.grpc, self.http = serving.get("grpc", ""), serving.get("http", "")
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    @property
    def output(self) -> str:
        return self._log_file.read_text()

    @property
    def log(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self._whole_lines()]

    def _whole_lines(self) -> list[str]:
        return self.output.split("\n")[:-1]

    def _announcement(self) -> dict[str, str] | None:
        assert self.process.poll() is None, self.output
        return next((json.loads(line) for line in self._whole_lines() if '"serving"' in line), None)


class Replica(ServerProcess):
    """`rulekeeper serve` on free loopback ports. Settings are passed as variables."""

    def __init__(
        self, folder: Path, *, command: str | Path = RULEKEEPER, **settings: object
    ) -> None:
        self.key = str(settings.get("api_keys", "")).partition(",")[0] or None
        variables = environment(**{"grpc_port": 0, "http_port": 0, **settings})
        log_file = folder / f"replica-{next(_numbers)}.log"
        super().__init__([command, "serve"], log_file, variables, cwd=folder)
