import asyncio

import pytest

from tests.reputation.faults import Stall
from tests.reputation.games import thumb
from tests.support.client import refused
from tests.support.site import open_site
from tests.support.tables import MOVES, open_table, seated

pytestmark = pytest.mark.usefixtures("replies_wait_for_reports")


async def test_every_token_of_the_player_s_stops_working_and_nobody_else_s(site):
    ann, bob = await site.player("ann"), await site.player("bob")
    kept, playing = [await open_table(site.api, seats=seated("ann", "bob")) for _ in range(2)]
    await kept.resign(seat=1)
    await site.evict()

    await site.api.revoke_player_tokens(player_id="ann")

    for call in (
        open_table(ann, seats=seated("ann", "")),
        thumb(ann, "ann", "bob", "down"),
        playing.at(ann).play(MOVES[0]),
        playing.seat(1).play(MOVES[0]),
        kept.seat(1).now(),
        kept.seat(1).rematch(),
    ):
        with refused("UNAUTHENTICATED", "BAD_CREDENTIAL"):
            await call
    assert await kept.seat(2).now() == await kept.at(bob).now()
    await playing.at(await site.player("ann")).play(MOVES[0])
    token = (await playing.issue_seat_token(seat=1)).seat_token.token
    assert (await playing.at(site.api.holding(token)).now()).viewer_seat == 1


async def test_the_player_s_streams_end_on_another_replica(empty_redis):
    async with (
        open_site(redis_url=empty_redis.url) as here,
        open_site(redis_url=empty_redis.url) as there,
    ):
        ann, bob = await there.player("ann"), await there.player("bob")
        table = await open_table(there.api, seats=seated("ann", "bob"))
        revoked = [
            *(each.watch_table(after_version=1) for each in (table.at(ann), table.seat(1))),
            *(api.play_table() for api in (ann, table.seat(1).api)),
            ann.watch_changes(),
        ]
        kept = [table.at(bob).watch_table(after_version=1)]
        await asyncio.gather(*(stream.opened() for stream in revoked + kept))

        await here.api.revoke_player_tokens(player_id="ann")
        kept.append(await table.at(await there.player("ann")).watch_table(after_version=1).opened())

        for stream in revoked:
            with refused("UNAUTHENTICATED"):
                await stream.rest()
        await table.play(MOVES[0])
        assert [(await stream.next()).table.version for stream in kept] == [2, 2]


async def test_a_seat_that_is_taken_during_a_revocation_gives_no_token(site):
    table, ann = await open_table(site.api, seats=seated("bob", "")), await site.player("ann")
    stall = Stall(site, "commit", lambda it: any(s.key.name == "player:ann" for s in it.writes))
    joining = asyncio.create_task(table.at(ann).join_table())
    await stall.reached.wait()

    await site.api.revoke_player_tokens(player_id="ann")
    stall.go_on.set()

    with refused("UNAUTHENTICATED"):
        await joining
