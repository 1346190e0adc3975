import pytest

from harness.programs import wait_for
from tests.support.client import refused
from tests.support.observing import Scrape, get, logged, web_client
from tests.support.replicas import Replica


@pytest.fixture(scope="module")
def replica(tmp_path_factory):
    with Replica(tmp_path_factory.mktemp("metrics")) as replica:
        yield replica


@pytest.fixture
def rise(replica):
    before = Scrape(replica)
    return lambda name, **labels: (
        Scrape(replica).total(name, **labels) - before.total(name, **labels)
    )


async def test_calls_are_counted_and_timed_on_both_transports(replica, rise):
    async with replica.api() as api:
        await api.get_game(game="lits")
        with refused("NOT_FOUND"):
            await api.get_game(game="chess")
    get(f"{replica.http}/v1/games/lits")
    get(f"{replica.http}/readyz")

    method = "RulesService.GetGame"
    for transport, code in ("grpc", "OK"), ("grpc", "NOT_FOUND"), ("rest", "OK"):
        assert rise("calls_total", method=method, transport=transport, code=code) == 1
    assert rise("calls_total") == rise("call_duration_seconds_count", method=method) == 3
    assert rise("refusals_total", scope="engine", reason="UNKNOWN_GAME") == 1


async def test_a_batch_counts_the_moves_it_played_and_each_refusal(replica, rise):
    async with replica.api() as api:
        state = (await api.new_game(game="lits", seed=1)).state
        move = (await api.list_legal_moves(state=state)).moves[0]
        await api.check_move(state=state, move=move)
        once, twice = {"state": state, "moves": [move]}, {"state": state, "moves": [move, move]}
        await api.batch_apply_moves(requests=[once, twice, once])

    assert rise("moves_total", game="lits", mode="stateless") == 2
    assert rise("refusals_total") == 1


async def test_a_table_move_counts_once_however_often_it_is_retried(replica, rise):
    async with replica.api() as api:
        table_id = (await api.create_table(game="lits")).table.id
        move = (await api.list_table_moves(table_id=table_id)).moves[0]
        for _ in range(2):
            await api.play_move(table_id=table_id, move=move, request_id="first")
        await api.resign(table_id=table_id, seat=1)

    assert rise("moves_total") == rise("moves_total", game="lits", mode="table") == 1
    assert rise("store_duration_seconds_count", operation="commit") >= 3
    assert rise("store_errors_total") == 0


async def test_streams_count_while_open_and_stay_out_of_call_latency(replica, rise):
    async with replica.api() as api, web_client(replica.http) as http:
        table_id = (await api.create_table(game="lits")).table.id
        stream = api.play_table()
        await stream.send(play={"table_id": table_id, "move": {"notation": "nonsense"}})
        assert (await stream.next()).HasField("error")
        async with http.stream("GET", f"/v1/tables/{table_id}:watch"):
            assert rise("open_streams", method="TableService.PlayTable", transport="grpc") == 1
            assert rise("open_streams", method="TableService.WatchTable", transport="rest") == 1

    wait_for(lambda: rise("open_streams") == 0, "the streams to close")
    assert rise("refusals_total") == 1
    assert rise("call_duration_seconds_count") == 1


async def test_no_label_holds_what_a_caller_sent(replica):
    async with replica.api() as api:
        with refused("NOT_FOUND"):
            await api.new_game(game="canary")
    for path in "/canary", "/v1/games/canary", "/v1/tables/canary", "/v1/games?canary=1":
        assert get(replica.http + path, headers={"x-request-id": "canary"}).is_client_error

    assert "canary" not in Scrape(replica).text


def test_metrics_can_move_to_a_port_that_serves_nothing_else(tmp_path):
    with Replica(tmp_path, metrics_port=0, api_keys="a-key") as replica:
        own_port = logged(replica, "serving")[0]["metrics"].removesuffix("/metrics")

        assert Scrape(replica).total("store_up") == 1
        assert get(f"{replica.http}/metrics").status_code == 404
        assert get(f"{own_port}/v1/games").status_code == 404
