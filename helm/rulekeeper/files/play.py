"""`helm test`: opens a table over REST, plays on it over gRPC, and reads the move back."""

import json
import os
import re
import ssl
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import grpc

from rulekeeper.v1 import rules_pb2, rules_pb2_grpc, tables_pb2, tables_pb2_grpc

SERVICE = os.environ["SERVICE"]
SERVER_NAME = os.environ.get("TLS_SERVER_NAME")
AUTHORITY = Path("/etc/rulekeeper/tls/ca.crt")
ROOTS = AUTHORITY.read_text() if AUTHORITY.exists() else None
SECONDS = 30


def choose_key(keys_file: str) -> tuple[str, bool]:
    """Return the first key that may play, or else the first of all, and whether it may play."""
    lines = [re.sub(r"(^|\s)#.*", "", line) for line in keys_file.splitlines()]
    entries = [words for line in lines if (words := line.replace(",", " ").split())]
    for key, *attributes in entries:
        if not {"scope=rules", "scope=read"} & set(map(str.lower, attributes)):
            return key, True
    return entries[0][0], False


KEY, MAY_PLAY = choose_key(os.environ["API_KEYS"].removeprefix("\ufeff"))
HEADERS = {"authorization": f"Bearer {KEY}"}


def rest(path: str, body: object = None) -> Any:
    connection = HTTPConnection(SERVICE, int(os.environ["HTTP_PORT"]), timeout=SECONDS)
    connection.connect()
    if SERVER_NAME:
        context = ssl.create_default_context(cadata=ROOTS or None)
        connection.sock = context.wrap_socket(connection.sock, server_hostname=SERVER_NAME)
    verb, data = ("POST", json.dumps(body)) if body else ("GET", None)
    connection.request(verb, path, data, HEADERS)
    response = connection.getresponse()
    if response.status != 200:
        raise SystemExit(f"{verb} {path}: {response.status} {response.read().decode()}")
    return json.load(response)


def channel() -> grpc.Channel:
    target = f"{SERVICE}:{os.environ['GRPC_PORT']}"
    if not SERVER_NAME:
        return grpc.insecure_channel(target)
    credentials = grpc.ssl_channel_credentials(ROOTS.encode() if ROOTS else None)
    return grpc.secure_channel(target, credentials, [("grpc.default_authority", SERVER_NAME)])


def play() -> None:
    table = rest("/v1/tables", {"game": "lits", "labels": {"purpose": "helm-test"}})["table"]
    path = f"/v1/tables/{table['id']}"
    request = tables_pb2.PlayMoveRequest(table_id=table["id"])
    request.move.notation = rest(f"{path}/legalMoves?pageSize=1")["moves"][0]["notation"]
    with channel() as opened:
        tables = tables_pb2_grpc.TableServiceStub(opened)  # type: ignore[no-untyped-call]
        played = tables.PlayMove(request, metadata=list(HEADERS.items()), timeout=SECONDS)
    if rest(path)["table"]["version"] != played.table.version:
        raise SystemExit("REST does not see the move that gRPC played")
    rest(f"{path}:resign", {"seat": 1})
    print(f"Played {request.move.notation} at table {table['id']}. REST, gRPC and the store work.")


def list_games() -> None:
    with channel() as opened:
        rules = rules_pb2_grpc.RulesServiceStub(opened)  # type: ignore[no-untyped-call]
        request = rules_pb2.ListGamesRequest()
        rules.ListGames(request, metadata=list(HEADERS.items()), timeout=SECONDS)
    print("REST and gRPC work. No API key may open a table, so the store was not tried.")


print("Games:", ", ".join(game["id"] for game in rest("/v1/games")["games"]))
if MAY_PLAY:
    play()
else:
    list_games()
