"""Each example in the guide plays a whole game with a client that we did not write."""

import json
import re

import pytest

from tests.clients.examples import check_promises
from tests.clients.stock.guide import GUIDE, PROGRAMS, Section, shell


def test_the_guide_installs_the_versions_that_are_locked():
    commands = "".join(re.findall(r"```console\n(.*?)```", GUIDE, re.DOTALL))
    manifest = json.loads(PROGRAMS.with_name("package.json").read_text())
    locked = {f"{name}@{version}" for name, version in manifest["dependencies"].items()}
    locked |= set(PROGRAMS.with_name("requirements.txt").read_text().split())
    assert set(re.findall(r"\S+(?:@|==)[\d.]+", commands)) <= locked
    assert '"resolved"' not in PROGRAMS.with_name("package-lock.json").read_text()


@pytest.mark.integration
@pytest.mark.parametrize(
    ("title", "programs"),
    [("Java", ["javac"]), ("Go", ["go"]), ("Ruby", ["grpc_ruby_plugin", "protoc", "ruby"])],
)
def test_an_example_prints_what_it_promises(server, protos, tmp_path, title, programs):
    (tmp_path / "protos").symlink_to(protos)
    section = Section(title, server)
    check_promises(section.code, section.follow(tmp_path, *programs))


@pytest.mark.integration
def test_nodes_example_prints_what_it_promises(server, node_project):
    section = Section("Node", server)
    check_promises(section.code, section.follow(node_project, "buf", "node"))


@pytest.mark.integration
def test_the_generated_clients_example_prints_what_it_promises_and_is_well_typed(
    server, node_project, openapi_generator
):
    section = Section("A client from OpenAPI", server)
    check_promises(section.code, section.follow(node_project, openapi_generator, "java", "node"))
    # The compiler is in the lock file as a dependency of protoc-gen-es.
    flags = "--noEmit --strict --target es2022 --module es2022 --moduleResolution bundler"
    shell(f"node_modules/.bin/tsc {flags} play.ts", node_project, "node")
