import sys
import sysconfig
from pathlib import Path

import pytest

from harness.programs import ROOT, program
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


@pytest.mark.integration
@pytest.mark.parametrize("source", ["reflection", "proto files"])
def test_ruby_plays_a_game_whose_messages_it_does_not_know(server, tmp_path, source):
    [script], [example] = examples("sh", server), examples("ruby", server)
    if source == "proto files":
        includes = f"-I '{ROOT}/proto' -I '{sysconfig.get_path('purelib')}'"
        script = script.partition("\n")[2].replace("--descriptor_set_in=api.protoset", includes)
    folders = [str(Path(program(name)).parent) for name in ("grpc_ruby_plugin", "grpcurl")]
    run(program("bash"), "-euc", script, folder=tmp_path, PATH=":".join(folders))
    check_promises(example, run(program("ruby"), "-I.", "-e", example, folder=tmp_path))
