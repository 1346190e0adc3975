"""The client's own distribution, alone and beside the server's, in real virtual environments."""

import json
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import pytest

from harness.programs import ROOT
from tests.clients.examples import check_promises, examples, run
from tests.support.sources import fresh_copy

LOCKED = ("--constraint", ROOT / "requirements.lock")
READ_EVERY_VIEW = """
import sys
from rulekeeper.games.lits.v1.lits_pb2 import View
from rulekeeper.v1.tables_pb2_grpc import TableServiceStub
from rulekeeper_client import Client

with Client(sys.argv[1]) as client:
    for game in client.list_games().games:
        print(type(client.create_table(game=game.id).table.view).__name__)
"""


class Environment:
    def __init__(self, folder, server):
        run(sys.executable, "-m", "venv", "--without-pip", "venv", folder=folder)
        self.folder, self.server, self.python = folder, server, folder / "venv/bin/python"
        [self.packages] = folder.glob("venv/lib/*/site-packages")

    def link_dependencies(self):
        """Borrow those of the tests' own environment, which is far quicker than installing them."""
        linked = self.folder / "dependencies"
        linked.mkdir()
        for path in Path(sysconfig.get_path("purelib")).iterdir():
            if "rulekeeper" not in path.name:
                (linked / path.name).symlink_to(path)
        (self.packages / "dependencies.pth").write_text(str(linked))

    def pip(self, *arguments):
        command = (sys.executable, "-m", "pip", "--python", self.python, *arguments)
        return run(*command, folder=self.folder)

    def versions(self):
        return {e["name"]: e["version"] for e in json.loads(self.pip("list", "--format=json"))}

    def has_a_working_client(self, **variables):
        command = (self.python, "-c", READ_EVERY_VIEW, self.server.grpc)
        return set(run(*command, folder=self.folder, **variables).split()) == {"View"}

    def has_a_working_server(self, **variables):
        """This command loads every game and every message."""
        command = (self.python, "-m", "rulekeeper", "protos", "protos")
        return "injawara, lits, tenpenny" in run(*command, folder=self.folder, **variables)


@pytest.fixture
def environment(tmp_path, server):
    return Environment(tmp_path, server)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    return fresh_copy(tmp_path_factory.mktemp("clone"))


def build(source, target, folder, **variables):
    command = (sys.executable, "-m", "hatchling", "build", "-t", target, "-d", folder)
    run(*command, folder=source, **variables)
    [built] = folder.iterdir()
    return built


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """By distribution and version. The second release has a module that the first lacks."""
    clone, wheels = fresh_copy(tmp_path_factory.mktemp("releases")), {}
    sources = {"rulekeeper": clone, "rulekeeper-client": clone / "clients/python"}
    for version in ("1", "2"):
        for name, source in sources.items():
            project = source / "pyproject.toml"
            old = tomllib.loads(project.read_text())["project"]["version"]
            project.write_text(project.read_text().replace(f'= "{old}"', f'= "{version}"'))
            wheels[name, version] = build(source, "wheel", tmp_path_factory.mktemp("wheel"))
        (clone / "clients/python/rulekeeper_client/added.py").write_text("")
    return wheels


def test_it_has_the_servers_version_pins_and_bounds():
    server, client = (
        tomllib.loads((folder / "pyproject.toml").read_text())
        for folder in (ROOT, ROOT / "clients/python")
    )
    assert client["build-system"] == server["build-system"]
    for key in ("version", "requires-python"):
        assert client["project"][key] == server["project"][key]
    assert set(client["project"]["dependencies"]) < set(server["project"]["dependencies"])


@pytest.mark.integration
def test_it_installs_from_a_fresh_clone_with_only_grpc_and_protobuf(environment, clone, server):
    environment.pip("install", *LOCKED, clone / "clients/python")

    installed = {name.replace("_", "-") for name in environment.versions()}
    needed = {"rulekeeper-client", "grpcio", "protobuf", "googleapis-common-protos"}
    assert installed - {"typing-extensions"} == needed  # that one is grpcio's
    assert environment.has_a_working_client()
    for example in examples("python", server):
        check_promises(example, run(environment.python, "-c", example, folder=environment.folder))

    (environment.folder / "typed.py").write_text(
        "from rulekeeper.games.lits.v1.lits_pb2 import View\n"
        "from rulekeeper_client import Client\n"
        'Client().get_table("id").table.verison  # type: ignore[attr-defined]\n'
    )
    mypy = (sys.executable, "-m", "mypy", "--strict", "--python-executable", environment.python)
    assert "Success" in run(*mypy, "typed.py", folder=environment.folder)


@pytest.mark.integration
def test_the_wheels_share_no_file_and_the_clients_has_no_server_code(wheels):
    server, client = (
        set(zipfile.ZipFile(wheels[name, "1"]).namelist())
        for name in ("rulekeeper", "rulekeeper-client")
    )
    assert server & client == set()
    ours = [name for name in client if "/rulekeeper/" in name]
    assert [n for n in ours if "/v1/" not in n and not n.endswith(("__init__.py", ".typed"))] == []


@pytest.mark.integration
def test_installing_upgrading_or_uninstalling_either_never_harms_the_other(environment, wheels):
    environment.link_dependencies()
    server, client, installed = "rulekeeper", "rulekeeper-client", {}
    steps = [
        *[(client, "1"), (server, "1"), (client, "2"), (client, None)],
        *[(client, "1"), (server, "2"), (server, None), (client, None)],
    ]
    for name, version in steps:
        if version:
            environment.pip("install", "--no-index", "--no-compile", wheels[name, version])
            installed[name] = version
        else:
            environment.pip("uninstall", "--yes", name)
            del installed[name]
        if server in installed:
            assert environment.has_a_working_server(), (name, version)
        if installed:
            assert environment.has_a_working_client(), (name, version)
            # The client is always of the same release as the messages that it imports.
            command = [environment.python, "-c", "import rulekeeper_client.added"]
            is_second = subprocess.run(command, capture_output=True).returncode == 0
            assert is_second == ((installed.get(server) or installed[client]) == "2")
    left = [path for path in environment.packages.rglob("*") if path.is_file()]
    assert [path.name for path in left] == ["dependencies.pth"]


@pytest.mark.integration
def test_in_a_target_folder_it_does_not_hide_a_server_later_on_the_path(wheels, server, tmp_path):
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", tmp_path)
    run(*pip, wheels["rulekeeper-client", "1"], folder=tmp_path)
    script = "import rulekeeper.engine, rulekeeper_client; print(rulekeeper_client.__file__)"
    path = tmp_path / "rulekeeper_client_lib"
    assert run(sys.executable, "-c", script, folder=tmp_path, PYTHONPATH=path).startswith(str(path))


@pytest.mark.integration
def test_its_source_distribution_builds_the_same_wheel_away_from_the_clone(clone, tmp_path):
    archive = build(clone / "clients/python", "sdist", tmp_path / "sdist")
    run("tar", "-xf", archive, folder=tmp_path)
    [unpacked] = tmp_path.glob("rulekeeper_client-*")
    direct = build(clone / "clients/python", "wheel", tmp_path / "direct")
    indirect = build(unpacked, "wheel", tmp_path / "indirect")
    assert set(zipfile.ZipFile(indirect).namelist()) == set(zipfile.ZipFile(direct).namelist())
