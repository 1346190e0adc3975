"""Stock clients in exchanges that the guide's examples do not reach."""

import json
import shutil

import pytest

from tests.clients.stock.guide import PROGRAMS, shell
from tests.support.observing import complaints
from tests.support.replicas import API_KEY, Replica

pytestmark = pytest.mark.integration

REFUSALS = {
    "no credential": "401 NO_CREDENTIAL",
    "no route": "404 UNKNOWN_ROUTE",
    "too large": "429 REQUEST_TOO_LARGE",
    "too large in chunks": "429 REQUEST_TOO_LARGE",
}
OVER_HTTP = {
    **REFUSALS,
    **{f"{name}, asking first": outcome for name, outcome in REFUSALS.items()},
    **dict.fromkeys(["no body", "head", "delete", "map in a query"], "200"),
    "not modified": "304",
}
OVER_GRPC = {
    "no credential": "Unauthenticated NO_CREDENTIAL",
    "refused watch": "NotFound UNKNOWN_TABLE",
    "too large": "ResourceExhausted",
    "deadline": "DeadlineExceeded",
    "text in an error": ["“語 100%” ", "「語 100%」は"],
    "request id": "mine",
    "empty reply": "rulekeeper.v1.ErasePlayerResponse",
    "cancelled watches": 2,
    "revoked watch": "Unauthenticated BAD_CREDENTIAL",
}


@pytest.fixture
def keyed(tmp_path):
    with Replica(tmp_path, api_keys=API_KEY) as replica:
        yield replica
        assert complaints(replica) == []


@pytest.mark.parametrize(
    ("command", "needs"), [("java Edges.java", "javac"), ("go run edges.go", "go")]
)
def test_an_http_library_reads_every_answer(keyed, command, needs):
    output = shell(f"{command} {keyed.http} {API_KEY}", PROGRAMS, needs)
    assert dict(line.split(": ") for line in output.splitlines()) == OVER_HTTP


def test_connect_reads_every_answer_over_grpc(keyed, node_project):
    (node_project / "over-grpc.js").write_text(f"""
        import {{ createGrpcTransport }} from "@connectrpc/connect-node";
        import {{ edges }} from "./edges.js";
        const transport = createGrpcTransport({{ baseUrl: "http://{keyed.grpc}" }});
        console.log(JSON.stringify(await edges(transport, "{API_KEY}")));
    """)
    assert json.loads(shell("node over-grpc.js", node_project, "node")) == OVER_GRPC


def test_a_generated_go_client_compiles_and_keeps_every_games_state(
    server, openapi_generator, tmp_path
):
    shutil.copy(PROGRAMS / "generated.go", tmp_path)
    script = f"""
        openapi-generator-cli generate -i {server.http}/openapi.json -g go -o api \
            --global-property=apis,models,supportingFiles,apiTests=false -p withGoMod=false >&2
        go mod init example.com/mygame
        go run . {server.http}
    """
    output = shell(script, tmp_path, openapi_generator, "java", "go")
    assert output.split() == ["injawara", "lits", "tenpenny", "UNKNOWN_GAME"]
