import grpc
import pytest

from rulekeeper.api.observability.trace_headers import trace_of
from tests.support.client import refused
from tests.support.observing import get, logged
from tests.support.replicas import Replica

TRACE, SPAN = "5e1f0c2a9b7d4e38a6c1d0f2b3a49587", "00c4a1b2d3e4f567"
FOUND = {"trace_id": TRACE, "span_id": SPAN}


@pytest.fixture(scope="module")
def replica(tmp_path_factory):
    with Replica(tmp_path_factory.mktemp("logs"), api_keys="new-secret,old-secret") as replica:
        yield replica


@pytest.mark.parametrize(
    ("headers", "trace"),
    [
        ({"traceparent": f"00-{TRACE}-{SPAN}-01"}, FOUND),
        ({"traceparent": f"01-{TRACE}-{SPAN}-01-a-later-field"}, FOUND),
        ({"traceparent": "broken", "b3": f"{TRACE}-{SPAN}-1"}, FOUND),
        ({"b3": f"{TRACE[:16]}-{SPAN}"}, FOUND | {"trace_id": TRACE[:16]}),
        ({"x-b3-traceid": TRACE, "x-b3-spanid": SPAN}, FOUND),
        ({"x-b3-traceid": TRACE}, {}),
        ({"traceparent": f"00-{'0' * 32}-{SPAN}-01"}, {}),
        ({"traceparent": f"00-{TRACE}x-{SPAN}-01"}, {}),
        ({"b3": "0"}, {}),
    ],
)
def test_a_trace_is_read_only_from_a_well_formed_header(headers, trace):
    assert trace_of(headers) == trace


def test_the_callers_ids_are_logged_on_both_transports(replica):
    headers = {"traceparent": f"00-{TRACE}-{SPAN}-01", "x-request-id": "order-17"}
    headers["authorization"] = "Bearer new-secret"
    get(f"{replica.http}/v1/games", headers=headers)
    with grpc.insecure_channel(replica.grpc) as channel:
        list_games = channel.unary_unary("/rulekeeper.v1.RulesService/ListGames")
        list_games(b"", metadata=list(headers.items()))

    lines = logged(replica, "call", request_id="order-17", **FOUND)
    assert [line["transport"] for line in lines] == ["rest", "grpc"]


async def test_a_change_is_logged_with_the_id_that_its_retries_share(replica):
    async with replica.api() as api:
        for _ in range(2):
            await api.create_table(game="lits", request_id="table-for-ann")

    assert len(logged(replica, "call", change_request_id="table-for-ann")) == 2


async def test_a_refused_call_is_logged_with_its_table(replica):
    async with replica.api() as api:
        table_id = (await api.create_table(game="lits")).table.id
        with refused("INVALID_ARGUMENT"):
            await api.play_move(table_id=table_id, move={"notation": "nonsense"})

    assert logged(replica, "call", code="INVALID_ARGUMENT", table_id=table_id)


async def test_both_keys_work_during_a_rotation_and_the_log_tells_them_apart(replica):
    async with replica.api() as api:
        await api.holding("old-secret").new_game(game="lits")
        await api.holding("new-secret").new_game(game="lits")
        with refused("UNAUTHENTICATED"):
            await api.holding("older-secret").new_game(game="lits")

    lines = logged(replica, "call", method="RulesService.NewGame")
    assert [line.get("api_key_number") for line in lines] == [2, 1, None]
    assert "-secret" not in replica.output
