"""The examples in the guides, word for word but for the ports."""

import os
import re
import subprocess

from harness.programs import ROOT

PAGE = (ROOT / "docs/frontends.md").read_text("utf-8")


def with_addresses(text, server):
    text = text.replace("localhost:50051", server.grpc)
    return text.replace("http://localhost:8080", server.http)


def examples(language, server):
    found = re.findall(rf"```{language}\n(.*?)```", with_addresses(PAGE, server), re.DOTALL)
    assert found
    return found


def run(*command, folder, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_promises(example, output):
    promised = re.findall(r"(?:#|//) => (.*)", example)
    assert promised
    assert [line for line in output.splitlines() if line in promised] == promised
