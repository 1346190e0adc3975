import asyncio
from contextlib import suppress

import pytest

from rulekeeper.reputation.service import Reputations
from rulekeeper.v1.reputation_pb2 import THUMB_NONE, THUMB_UP, Reputation
from tests.reputation.faults import Stall, dying_after, writes_to
from tests.reputation.games import (
    flag,
    profile,
    resigned,
    seated,
    stored_fields,
    thumb,
    thumbs,
)
from tests.support.client import Refused, refused
from tests.support.playing import installed


async def entangle(api):
    await resigned(api, "ann", "bob")
    await thumb(api, "ann", "cat", "down")
    await thumb(api, "dan", "ann", "up")
    await thumb(api, "dan", "cat", "up")


async def assert_no_trace_of_ann(site):
    assert await stored_fields(site, "ann") == set()
    for other in ("bob", "cat", "dan"):
        assert "tie:ann" not in await stored_fields(site, other)
    assert not (await site.api.list_thumbs(player_id="ann")).thumbs


async def test_erasing_removes_what_a_player_gave_and_got_and_nothing_else(site):
    await entangle(site.api)

    await site.api.erase_reputation(player_id="ann")

    await assert_no_trace_of_ann(site)
    assert await profile(site.api, "ann") == Reputation(player_id="ann", finished_percent=100)
    bob = await profile(site.api, "bob")
    assert (bob.games, bob.people_played_with) == (1, 0)
    assert await thumbs(site.api, "cat") == (1, 0)
    assert [t.target_id for t in (await site.api.list_thumbs(player_id="dan")).thumbs] == ["cat"]


async def test_an_erased_player_s_thumb_flags_nobody(site):
    await flag(site.api, "ann")

    await site.api.erase_reputation(player_id="critic 1")

    assert not (await profile(site.api, "ann")).flagged


async def test_only_a_backend_can_erase(site):
    await thumb(site.api, "bob", "ann", "down")

    with refused("PERMISSION_DENIED", "API_KEY_REQUIRED"):
        await (await site.player("ann")).erase_reputation(player_id="ann")
    assert await thumbs(site.api, "ann") == (0, 1)


@pytest.mark.parametrize("commits", range(4))
async def test_an_erasure_that_was_cut_off_can_be_repeated(site, commits):
    await entangle(site.api)
    with dying_after(site, commits), refused("UNAVAILABLE"):
        await site.api.erase_reputation(player_id="ann")

    await site.api.erase_reputation(player_id="ann")

    await assert_no_trace_of_ann(site)
    assert await thumbs(site.api, "cat") == (1, 0)


@pytest.mark.parametrize("commits", range(3))
@pytest.mark.parametrize(("old", "new"), [("none", "down"), ("down", "none")])
async def test_a_thumb_from_a_call_that_was_cut_off_is_erased_too(site, commits, old, new):
    await thumb(site.api, "ann", "bob", old)
    with dying_after(site, commits), suppress(Refused):
        await thumb(site.api, "ann", "bob", new)

    await site.api.erase_reputation(player_id="ann")

    assert await thumbs(site.api, "bob") == (0, 0)
    await assert_no_trace_of_ann(site)


async def test_a_gift_that_outruns_a_removal_can_still_be_erased(site):
    elsewhere = Reputations(site.lasting, installed().catalogue)
    stall = Stall(site, "commit", writes_to("bob"))
    gift = asyncio.create_task(elsewhere.thumbs.set("ann", "bob", THUMB_UP))
    await stall.reached.wait()
    await site.api.set_thumb(player_id="ann", target_id="bob", thumb=THUMB_NONE)
    stall.go_on.set()
    await gift
    assert await thumbs(site.api, "bob") == (1, 0)

    await site.api.erase_reputation(player_id="ann")

    assert await thumbs(site.api, "bob") == (0, 0)


async def test_a_game_that_had_ended_does_not_bring_an_erased_player_back(site):
    table_id = await seated(site.api, "ann", "bob")
    with dying_after(site, 1):
        await site.api.resign(table_id=table_id, seat=1)

    await site.api.erase_reputation(player_id="ann")
    await site.pass_time(2)

    await assert_no_trace_of_ann(site)
    assert (await profile(site.api, "bob")).games == 1
