"""Callers whose tokens are made up."""

import pytest

from rulekeeper.api.limits import bad_credentials
from rulekeeper.api.limits.bad_credentials import address_of
from tests.support.client import Refused, refused
from tests.support.sockets import play_socket
from tests.support.tables import open_table

MADE_UP = {
    "player": "rkp_" + "a" * 32,
    "seat": "rkt_{table}_" + "a" * 32,
    "table": "rkt_" + "a" * 20 + "_" + "a" * 32,
    "key": "guess",
}


@pytest.fixture(autouse=True)
def slow_refill(monkeypatch):
    """A burst of one, and no second failure for a long time."""
    monkeypatch.setattr(bad_credentials, "MAX_FAILURES_PER_SECOND", 0.001)


async def spectator_of(table):
    return (await table.issue_spectator_token()).token


def test_an_address_recovers_as_soon_as_its_failures_stop(monkeypatch):
    monkeypatch.setattr(bad_credentials, "MAX_FAILURES_PER_SECOND", 20)
    now = [0.0]
    limit = bad_credentials.BadCredentials(lambda: now[0])
    refusals = [limit.note_failure("", "school") for _ in range(5000)]
    assert 200 <= refusals.count(None) <= 201
    now[0] += 0.1
    assert limit.note_failure("", "school") is None


@pytest.mark.parametrize("kind", MADE_UP)
async def test_made_up_tokens_soon_cost_no_read_and_good_ones_go_on(
    embedded_site, kind, monkeypatch
):
    table = await open_table(embedded_site.api)
    await table.seat(1).now()
    stranger = embedded_site.api.holding(MADE_UP[kind].format(table=table.id))
    table_id = "a" * 20 if kind == "table" else table.id
    with pytest.raises(Refused) as caught:
        await stranger.get_table(table_id=table_id)
    assert caught.value.code in ("UNAUTHENTICATED", "NOT_FOUND")

    with refused("RESOURCE_EXHAUSTED", "TOO_MANY_BAD_CREDENTIALS"):
        await stranger.get_table(table_id=table_id)
    assert (await table.seat(2).now()).viewer_seat == 2  # it only waits in line

    async with play_socket(embedded_site.server.http, token := await spectator_of(table)) as socket:
        await socket.send(subscribe={"table_id": table.id})
        await socket.next()

    with monkeypatch.context() as patch:
        patch.setattr(bad_credentials, "MAX_WAIT_SECONDS", -1)  # the line is full
        assert (await table.at(table.api.holding(token)).now()).version == 1
        patch.setattr(embedded_site.repository, "find", None)
        patch.setattr(embedded_site.server.player_tokens, "holder_of", None)
        with refused("RESOURCE_EXHAUSTED", "TOO_MANY_BAD_CREDENTIALS"):
            await stranger.get_table(table_id=table_id)
    assert (await table.seat(1).now()).viewer_seat == 1
    assert (await table.now()).version == 1


async def test_behind_a_proxy_each_address_has_its_own_allowance(embedded_site):
    table = await open_table(embedded_site.api)

    async def status(token, forwarded_for):
        headers = {"authorization": f"Bearer {token}", "x-forwarded-for": forwarded_for}
        return (await embedded_site.http.get(f"/v1/tables/{table.id}", headers=headers)).status_code

    assert await status("guess", "10.0.0.1") == 401
    assert await status("guess", "10.0.0.1") == 429
    assert await status(table.tokens[1], "10.0.0.2") == 200


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        (("8.0.0.1", "9.0.0.1"), ("8.0.0.1", "9.0.0.2"), True),
        (("10.0.0.1", "9.0.0.1"), ("10.0.0.1", "9.0.0.2"), False),
        (("10.0.0.1", "7.0.0.1, 9.0.0.1, 10.0.0.9"), ("::ffff:9.0.0.1", ""), True),
        (("10.0.0.1", "nonsense"), ("10.0.0.1", ""), True),
        (("2600::1", ""), ("2600::2", ""), True),
        (("2600::1", ""), ("2600:0:0:1::1", ""), False),
    ],
)
def test_a_caller_cannot_choose_its_address(one, other, is_same):
    assert (address_of(*one) == address_of(*other)) == is_same
