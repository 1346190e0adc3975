import sys
from pathlib import Path

import pytest

from harness.programs import program
from tests.clients.examples import check_promises, examples, run


def test_the_curl_steps_print_what_they_promise(server, tmp_path):
    script = "".join(examples("bash", server)).replace("localhost:8080", server.http)
    folders = [str(Path(program(name)).parent) for name in ("curl", "jq")]
    command = (program("bash"), "-euo", "pipefail", "-c", script)
    check_promises(script, run(*command, folder=tmp_path, PATH=":".join(folders)))


def test_the_python_examples_print_what_they_promise(server, tmp_path):
    for example in examples("python", server):
        check_promises(example, run(sys.executable, "-c", example, folder=tmp_path))


@pytest.mark.integration
def test_a_users_type_checker_passes_the_examples_and_catches_mistakes(server, tmp_path):
    mistakes = """
from rulekeeper_client import Client
from rulekeeper_client.messages import Move

Client().play_move("id", mvoe="swap")  # type: ignore[call-arg]
Client().get_table("id").table.verison  # type: ignore[attr-defined]
Move(seat="1")  # type: ignore[arg-type]
"""
    for number, source in enumerate([mistakes, *examples("python", server)]):
        (tmp_path / f"example_{number}.py").write_text(source, encoding="utf-8")
    assert "Success" in run(sys.executable, "-m", "mypy", "--strict", ".", folder=tmp_path)
