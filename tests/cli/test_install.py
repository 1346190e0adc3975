"""Installs the package as a user would, and plays with it far from the checkout."""

import subprocess
import sys

import httpx
import pytest

from harness.programs import ROOT, program
from tests.clients.examples import check_promises, examples
from tests.support.replicas import Replica
from tests.support.sources import fresh_copy
from tests.support.tables import MOVES, open_table

pytestmark = [pytest.mark.integration, pytest.mark.timeout(900)]


def run(*command, folder):
    return subprocess.check_output(command, cwd=folder, text=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder, git = fresh_copy(tmp_path_factory.mktemp("repository")), program("git")
    run(git, "init", "--quiet", folder=folder)
    run(git, "add", "--all", folder=folder)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    run(git, *author, "commit", "--quiet", "--message=All", folder=folder)
    return folder


@pytest.fixture(params=["wheel", "git URL"])
def installed_command(request, repository, tmp_path):
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", repository, folder=tmp_path)
        [source] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "venv", folder=tmp_path)
    pip = tmp_path / "venv/bin/pip"
    run(pip, "install", "--constraint", ROOT / "requirements.lock", source, folder=tmp_path)
    return tmp_path / "venv/bin/rulekeeper"


async def test_the_installed_package_serves_a_game(installed_command, tmp_path):
    with Replica(tmp_path, command=installed_command) as replica:
        assert "// Plays one move." in replica.grpcurl("describe", "rulekeeper.v1.TableService")
        async with httpx.AsyncClient(base_url=replica.http) as http:
            for path in ("/", "/web/boards/tenpenny/board.js", "/web/styles/page.css"):
                assert (await http.get(path)).is_success
        python = installed_command.with_name("python")
        for example in examples("python", replica):
            check_promises(example, run(python, "-c", example, folder=tmp_path))
        async with replica.api() as api:
            last = await (await open_table(api.speaking("ja"))).play(*MOVES)
            assert last.events[-1].text == "席1が勝利した。"
            for game in (await api.list_games()).games:
                assert (await (await open_table(api, game=game.id)).play_any(1)).move.seat == 1
