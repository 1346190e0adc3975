"""The guide's ways of getting the protos to a generator."""

import re
import shutil
import sysconfig

import pytest

from harness.programs import ROOT
from tests.clients.examples import check_promises
from tests.clients.stock.guide import Section, shell
from tests.support.sources import fresh_copy

pytestmark = pytest.mark.integration

RUBY_TOOLS = ("grpc_ruby_plugin", "protoc", "ruby", "grpcurl")
PLUG_IN = """
    syntax = "proto3";
    package plug_in;
    import "rulekeeper/v1/game.proto";
    message State { rulekeeper.v1.Move last = 1; }
"""


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}


@pytest.fixture
def elsewhere(node_project, tmp_path):
    """Another folder that is set up for Node, with no protos and no stubs."""
    for name in ("package.json", "buf.gen.yaml", "views.js"):
        shutil.copy(node_project / name, tmp_path)
    (tmp_path / "node_modules").symlink_to(node_project / "node_modules")
    return tmp_path


def test_a_running_servers_descriptors_read_every_payload(server, elsewhere):
    Section("From a running server", server).follow(elsewhere, "grpcurl")
    output = shell(f"node views.js http://{server.grpc}", elsewhere, "node")
    games = ("injawara", "lits", "tenpenny")
    views = [f"type.googleapis.com/rulekeeper.games.{game}.v1.View" for game in games]
    assert output.split() == [*views, "UNKNOWN_GAME"]


def test_a_running_servers_descriptors_give_the_same_stubs(server, node_project, elsewhere):
    section = Section("From a running server", server)
    section.follow(elsewhere, "grpcurl")
    [command] = re.findall("`(buf generate api.*?)`", section.text)
    shell(command, elsewhere, "buf", "node")
    assert files_in(elsewhere / "gen") == files_in(node_project / "gen")


def test_buf_generates_the_same_stubs_in_a_fresh_clone(server, node_project, elsewhere):
    clone = fresh_copy(elsewhere)
    (clone / ".venv").symlink_to(sysconfig.get_path("data"))
    # This is the part of `make setup` that is left once .venv is installed.
    shell("make --old-file=.venv/.installed .tools/googleapis", clone, "make")
    Section("In a clone", server).follow(clone, "buf", "node")
    assert files_in(clone / "gen") == files_in(node_project / "gen")


def test_go_code_imports_the_api_from_the_users_own_module(server, protos, tmp_path):
    shutil.copytree(protos, tmp_path / "protos")
    (tmp_path / "protos/plug_in").mkdir()
    (tmp_path / "protos/plug_in/game.proto").write_text(PLUG_IN)
    Section("Go import paths", server).follow(
        tmp_path, "buf", "protoc-gen-go", "protoc-gen-go-grpc"
    )

    code = "".join(path.read_text("utf-8") for path in tmp_path.glob("gen/**/*.go"))
    imported = set(re.findall(r'^\t\w+ "([\w.]+/[\w./]+)"$', code, re.MULTILINE))
    ours = {name for name in imported if not name.startswith("google.golang.org/")}
    assert ours == {"example.com/mygame/gen/rulekeeper/v1"}
    assert "rulekeeper/v1/tables_grpc.pb.go" in files_in(tmp_path / "gen")
    assert not (tmp_path / "gen/google").exists()


@pytest.mark.parametrize("source", ["every service", "installed files"])
def test_the_first_releases_recipes_still_work(server, tmp_path, source):
    section = Section("Ruby", server)
    section.save(tmp_path)
    shell(f"grpcurl -plaintext -protoset-out set {server.grpc} describe", tmp_path, "grpcurl")
    flags = "--descriptor_set_in=set"
    if source == "installed files":
        flags = f"-I '{ROOT}/proto' -I '{sysconfig.get_path('purelib')}'"
    output = shell(section.script.replace("-I protos", flags), tmp_path, *RUBY_TOOLS)
    check_promises(section.code, output)
