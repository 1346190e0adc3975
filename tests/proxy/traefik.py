"""A real Traefik on loopback, with TLS on its one public port."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import httpx
import trustme

from harness.programs import ROOT, WAIT_TIMEOUT, free_port, program, wait_for

EXAMPLE = ROOT / "examples/traefik"


class Traefik:
    """It has the configuration in examples/traefik, and runs for the length of a `with` block.

    `changes` has the text to replace in the example, such as its replicas' ports.
    """

    def __init__(self, folder: Path, changes: Mapping[str, str], **variables: str) -> None:
        self._folder = folder
        self._variables = os.environ | variables
        self._api = f"127.0.0.1:{free_port()}"
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.authority = folder / "ca.crt"

        authority = trustme.CA()
        leaf = authority.issue_cert("127.0.0.1", "*.games.example")
        authority.cert_pem.write_to_path(self.authority)
        leaf.cert_chain_pems[0].write_to_path(folder / "tls.crt")
        leaf.private_key_pem.write_to_path(folder / "tls.key")

        # Its API is the only addition, and shows which replicas it takes for healthy.
        api = f"api: {{insecure: true}}\nentryPoints:\n  traefik: {{address: '{self._api}'}}\n"
        files = {file.name: file.read_text() for file in EXAMPLE.glob("*.yaml")}
        for old, new in {":8443": self.address, "entryPoints:\n": api, **changes}.items():
            [name] = [name for name, text in files.items() if old in text]
            files[name] = files[name].replace(old, new)
        for name, text in files.items():
            (folder / name).write_text(text)

    def __enter__(self) -> Self:
        command = [program("traefik"), "--configFile=traefik.yaml"]
        with (self._folder / "traefik.log").open("w") as log:
            self._process = subprocess.Popen(
                command, cwd=self._folder, env=self._variables, stdout=log, stderr=log
            )
        try:
            wait_for(lambda: self._get("routers"), "Traefik to start")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    @property
    def output(self) -> str:
        return (self._folder / "traefik.log").read_text()

    def working_routes(self) -> int:
        """How many routes it has, apart from those of its own API."""
        routers = self._get("routers")
        return sum(
            each["status"] == "enabled" and each["provider"] != "internal" for each in routers
        )

    def healthy(self) -> set[str]:
        """The addresses, as HOST:PORT, to which it is sending calls."""
        services = [self._get(f"services/{name}@file") for name in ("grpc", "http")]
        statuses = [each for service in services for each in service["serverStatus"].items()]
        return {url.partition("//")[2] for url, status in statuses if status == "UP"}

    def _get(self, path: str) -> Any:
        assert self._process.poll() is None, self.output
        try:
            url = f"http://{self._api}/api/http/{path}"
            response = httpx.get(url, trust_env=False, timeout=WAIT_TIMEOUT)
        except httpx.TransportError:
            return None
        return response.is_success and response.json()
