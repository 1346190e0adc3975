"""The real grpcurl, with no proto files, and the real curl each play a game to its end."""

import json
import subprocess

import pytest

from harness.programs import program


def grpcurl(server, service, method, request, token=None):
    return json.loads(
        server.grpcurl(f"rulekeeper.v1.{service}/{method}", data=request, token=token)
    )


def curl(server, service, method, request, token=None):
    verb = method[0].lower() + method[1:]
    table = f"/v1/tables/{request.get('tableId')}"
    path = {
        "CreateTable": "/v1/tables",
        "ListTableMoves": f"{table}/legalMoves?pageSize=1",
        "PlayMove": f"{table}:playMove",
    }.get(method, f"/v1/rules:{verb}")
    command = [program("curl"), "-sS", "--fail-with-body", "--noproxy", "*", server.http + path]
    command += ["-H", f"authorization: Bearer {token or server.key}"]
    if "?" not in path:
        command += ["-d", json.dumps(request)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


@pytest.mark.parametrize("call", [grpcurl, curl])
def test_a_stateless_game(redis_server, call):
    game = call(redis_server, "RulesService", "NewGame", {"game": "lits", "seed": 3})
    played = 0
    while not game["status"]["over"]:
        asking = {"state": game["state"], "pageSize": 1, "includeTyped": True}
        [move] = call(redis_server, "RulesService", "ListLegalMoves", asking)["moves"]
        request = {"state": game["state"], "moves": [{"typed": move["typed"]}]}
        game = call(redis_server, "RulesService", "ApplyMoves", request)
        played += 1

    assert len(game["state"]["data"]["pieces"]) == played > 10
    assert game["events"][-1]["text"] == f"Seat {game['status']['winners'][0]} won."


@pytest.mark.parametrize("call", [grpcurl, curl])
def test_a_game_at_a_table_in_redis(redis_server, call):
    created = call(redis_server, "TableService", "CreateTable", {"game": "lits"})
    table, tokens = created["table"], {t["seat"]: t["token"] for t in created["seatTokens"]}
    while not table["status"]["over"]:
        token = tokens[table["status"]["toMove"][0]]
        asking = {"tableId": table["id"], "pageSize": 1}
        [move] = call(redis_server, "TableService", "ListTableMoves", asking, token)["moves"]
        request = {"tableId": table["id"], "move": move, "expectedVersion": table["version"]}
        table = call(redis_server, "TableService", "PlayMove", request, token)["table"]

    assert table["endReason"] == "END_REASON_COMPLETED"
    assert len(table["view"]["pieces"]) == table["moveCount"] == table["version"] - 1


def test_grpcurl_shows_why_a_move_was_refused(redis_server):
    state = grpcurl(redis_server, "RulesService", "NewGame", {"game": "lits"})["state"]
    request = {"state": state, "moves": [{"notation": "a1 b1 a2 b2"}]}
    output = redis_server.grpcurl(
        "rulekeeper.v1.RulesService/ApplyMoves", data=request, check=False
    )
    assert "Code: FailedPrecondition" in output
    assert '"reason": "NOT_A_PIECE"' in output
