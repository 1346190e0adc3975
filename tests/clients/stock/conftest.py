import shutil
import sys
from pathlib import Path

import pytest

from harness.programs import program
from tests.clients.examples import run
from tests.clients.stock.guide import PROGRAMS, Section, shell

HERE = Path(__file__).parent


@pytest.fixture(scope="package")
def protos(tmp_path_factory, server):
    folder = tmp_path_factory.mktemp("protos")
    Section("From an installed Rulekeeper", server).follow(folder)
    return folder / "protos"


@pytest.fixture(scope="package")
def node_project(tmp_path_factory, server, protos):
    """The folder that the guide sets up for Node, with locked packages and the stubs."""
    folder = tmp_path_factory.mktemp("node")
    for name in ("package.json", "package-lock.json"):
        shutil.copy(HERE / name, folder)
    run(program("npm"), "ci", "--ignore-scripts", "--no-audit", folder=folder)
    shutil.copytree(protos, folder / "protos")
    Section("Node", server).save(folder)
    shell("buf generate protos", folder, "buf", "node")
    for script in PROGRAMS.glob("*.js"):
        shutil.copy(script, folder)
    return folder


@pytest.fixture(scope="package")
def openapi_generator(tmp_path_factory):
    """The command, in an environment of its own."""
    folder = tmp_path_factory.mktemp("openapi-generator")
    run(sys.executable, "-m", "venv", "--without-pip", ".", folder=folder)
    pip = (sys.executable, "-m", "pip", "--python", folder / "bin/python")
    run(*pip, "install", "--no-deps", "--requirement", HERE / "requirements.txt", folder=folder)
    return str(folder / "bin/openapi-generator-cli")
