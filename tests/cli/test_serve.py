import os
import pty
import socket
import subprocess

import pytest

from harness.programs import program
from harness.spreadsheets import as_csv
from tests.games.injawara.packs import HEADINGS, read_teachers_pack, rows_of_questions
from tests.support.client import refused
from tests.support.replicas import RULEKEEPER, Replica, environment
from tests.support.tables import MOVES, open_table


def failure_of(folder, *flags, **settings):
    done = subprocess.run(
        [RULEKEEPER, "serve", *flags],
        cwd=folder,
        env=environment(**{"grpc_port": 0, "http_port": 0, **settings}),
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode != 0
    [line] = (done.stdout + done.stderr).splitlines()
    return line


@pytest.mark.parametrize(
    ("flags", "settings", "complaint"),
    [
        (["--colour"], {}, "No such option: --colour"),
        (["--grpc-port", "70000"], {}, "--grpc-port: input should be less than or equal to 65535"),
        ([], {"table_ttl": "soon"}, "RULEKEEPER_TABLE_TTL: write a duration as"),
        (["--host", "0.0.0.0"], {}, "set RULEKEEPER_API_KEYS, or pass --allow-anonymous"),
        (["--redis-url", "localhost"], {}, "the Redis URL must start with redis://"),
        (["--api-keys-file", "keys.txt"], {}, "cannot read the API keys in keys.txt"),
        (["--data-dir", os.devnull], {}, "cannot use the folder"),
    ],
)
def test_a_bad_setting_stops_the_server_with_one_line(tmp_path, flags, settings, complaint):
    assert complaint in failure_of(tmp_path, *flags, **settings)


def test_a_taken_port_stops_the_server_with_one_line(tmp_path, server):
    port = server.grpc.rpartition(":")[2]
    assert failure_of(tmp_path, "--grpc-port", port) == (
        f"rulekeeper: 127.0.0.1:{port} is already in use: choose another --grpc-port"
    )
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --http-port" in failure_of(tmp_path, http_port=taken.getsockname()[1])


def test_the_grpcurl_line_that_it_prints_works(redis_server):
    [serving] = [line for line in redis_server.log if line["event"] == "serving"]
    assert serving["store"].startswith("Redis at 127.0.0.1:")
    command = serving["try"].replace("grpcurl", program("grpcurl"))
    env = {"API_KEY": redis_server.key}
    assert '"lits"' in subprocess.check_output(command, shell=True, env=env, text=True)


def test_on_a_terminal_it_speaks_plainly(tmp_path):
    ours, theirs = pty.openpty()
    env = environment(grpc_port=0, http_port=0)
    with subprocess.Popen([RULEKEEPER, "serve"], cwd=tmp_path, env=env, stderr=theirs) as process:
        os.close(theirs)
        screen = ""
        while "ListGames" not in screen:
            screen += os.read(ours, 4096).decode()
        process.terminate()
    os.close(ours)
    assert process.returncode == 0
    assert "is serving" in screen
    assert "{" not in screen


async def test_each_call_is_one_json_line_with_no_secret_in_it(redis_server):
    async with redis_server.api() as api:
        table = await open_table(api)
        await table.seat(1).play(MOVES[0])
        with refused("FAILED_PRECONDITION"):
            await table.seat(2).play(MOVES[0])
        key = (await table.export_table()).state.random.key

    [line] = [
        e for e in redis_server.log if e.get("table_id") == table.id and e.get("version") == 2
    ]
    assert (line["method"], line["code"], len(line["request_id"])) == (
        "TableService.PlayMove",
        "OK",
        16,
    )
    assert any(entry.get("reason") == "OVERLAP" for entry in redis_server.log)
    for secret in (redis_server.key, *table.tokens.values(), key, MOVES[0]):
        assert secret not in redis_server.output


def test_it_shows_how_it_read_a_spreadsheet_that_is_not_unicode(tmp_path):
    read_teachers_pack(tmp_path, as_csv([HEADINGS, *rows_of_questions("č")]).encode("cp1250"))
    with Replica(tmp_path, pack_dir=tmp_path) as replica:
        [warning] = [line for line in replica.log if line["level"] == "warning"]
    assert "(question): reads “è?”, taking the file for windows-1252" in warning["note"]
