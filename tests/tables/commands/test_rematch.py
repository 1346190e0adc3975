import asyncio

import pytest

from rulekeeper.v1 import tables_pb2 as pb
from tests.reputation.faults import dying_after
from tests.support.client import refused
from tests.support.tables import MOVES, OpenTable, open_table, seated

pytestmark = pytest.mark.usefixtures("replies_wait_for_reports")


async def finished(api, **fields):
    table = await open_table(api, **fields)
    for seat in range(1, len((await table.now()).seats) + 1):
        if (await table.now()).phase != pb.PHASE_ENDED and seat in table.tokens:
            await table.resign(seat=seat)
    return table


async def test_the_same_people_meet_with_the_same_settings_and_rotated_seats(site):
    clock = {"bank": {"seconds": 60}, "max_bank": {"seconds": 90}, "forfeit": True}
    settings = {"clock": clock, "labels": {"room": "7"}, "rated": True, "open_to_spectators": True}
    old = await finished(
        site.api, game="tenpenny", seats=seated("ann", "bob", "cat"), seed=1, **settings
    )
    await site.evict()
    before, bob = await old.now(), await site.player("bob")

    offer = await old.seat(1).rematch()

    assert (offer.table.phase, offer.seat_token.seat) == (pb.PHASE_LOBBY, 3)
    seen = await old.at(bob).now()
    assert (seen.rematch_id, seen.etag) == (offer.table.id, before.etag)
    assert offer.table.id in [table.id for table in (await bob.list_changes()).tables]
    await bob.join_table(table_id=offer.table.id)
    new = (await old.at(await site.player("cat")).rematch()).table
    assert [seat.player_id for seat in new.seats] == ["bob", "cat", "ann"]
    assert (new.phase, new.rematch_of, new.creator) == (pb.PHASE_PLAYING, old.id, pb.CREATOR_PLAYER)
    for field in ("game", "options", "pack", *settings):
        assert getattr(new, field) == getattr(before, field)
    keys = [
        (await site.api.export_table(table_id=t.id)).initial_state.random.key for t in (old, new)
    ]
    assert keys[0] != keys[1]


async def test_guests_who_ask_at_once_meet_at_one_table_with_tokens_of_their_own(site):
    old = await finished(site.api)

    first, second = await asyncio.gather(*(old.seat(n).rematch(request_id="again") for n in (1, 2)))

    assert first.table.id == second.table.id
    assert await old.seat(1).rematch(request_id="again") == first
    assert (await old.seat(1).rematch()).seat_token == first.seat_token
    new = OpenTable(
        site.api, first.table.id, {r.seat_token.seat: r.seat_token.token for r in (first, second)}
    )
    assert new.tokens[1] == second.seat_token.token
    await new.seat(1).play(MOVES[0])
    with refused("PERMISSION_DENIED", "NOT_YOUR_TABLE"):
        await new.at(old.seat(1).api).now()


async def test_a_rematch_against_a_bot_starts_at_once_and_keeps_names(embedded_site):
    seats = [{"guest": True, "display_name": "Zoë"}, {"bot": "random", "display_name": "Robo"}]
    old = await finished(embedded_site.api, seats=seats)

    new = (await old.seat(1).rematch()).table

    assert new.phase == pb.PHASE_PLAYING
    assert [(seat.bot, seat.display_name) for seat in new.seats] == [
        ("random", "Robo"),
        ("", "Zoë"),
    ]


async def test_a_host_with_no_seat_offers_one_and_stays_the_host(embedded_site):
    teacher = await embedded_site.player("teacher")
    old = await open_table(teacher, game="injawara", seats=[{"guest": True}] * 3)
    for seat in (1, 2, 3):
        await old.seat(seat).resign()

    offer = await old.rematch()
    accepted = await old.seat(1).rematch()
    await teacher.start_table(table_id=offer.table.id)

    assert (offer.HasField("seat_token"), accepted.table.host_id) == (False, "teacher")
    assert (await old.seat(1).rematch()).table.viewer_seat == 1
    with refused("FAILED_PRECONDITION", "REMATCH_OFF"):
        await old.seat(2).rematch()


async def test_a_backend_s_rematch_does_not_vouch_for_a_player_s_labels(embedded_site):
    ann = await embedded_site.player("ann")
    for api, creator in ((ann, pb.CREATOR_PLAYER), (embedded_site.api, pb.CREATOR_BACKEND)):
        old = await open_table(
            api, seats=[*seated("ann"), {"guest": True}], labels={"cup": "final"}
        )
        await old.resign(seat=1)
        assert (await old.at(embedded_site.api).rematch()).table.creator == creator


async def test_a_rematch_that_was_declined_is_off(embedded_site):
    old = await finished(embedded_site.api, seats=seated("ann", "bob"))
    offer = await old.seat(1).rematch()

    await (await embedded_site.player("bob")).leave_table(table_id=offer.table.id)

    with refused("FAILED_PRECONDITION", "REMATCH_OFF"):
        await old.seat(2).rematch()


async def test_a_guest_declines_or_is_uninvited_and_a_pupil_takes_nothing_over(embedded_site):
    old = await finished(
        embedded_site.api,
        game="injawara",
        seats=[*seated("teacher", "ann"), *[{"guest": True}] * 3],
    )
    leaver = await old.seat(3).rematch()
    new = OpenTable(embedded_site.api, leaver.table.id, {0: leaver.seat_token.token})
    await new.seat(0).leave_table()
    new.tokens[1] = (await old.seat(2).rematch()).seat_token.token
    with refused("PERMISSION_DENIED", "NOT_THE_HOST"):
        await new.seat(1).start_table()

    await old.seat(4).rematch(decline=True)
    new.tokens[5] = (await old.seat(1).rematch()).seat_token.token
    lobby = (await new.seat(5).remove_player(seat=4)).table

    closed = [seat.seat for seat in lobby.seats if seat.state == pb.SEAT_STATE_CLOSED]
    assert (closed, len((await new.seat(5).start_table()).table.seats)) == ([2, 3, 4], 2)


async def test_only_the_people_of_a_finished_game_may_ask(embedded_site):
    site = embedded_site
    old = await open_table(site.api, seats=seated("ann", "bob"), open_to_spectators=True)
    with refused("FAILED_PRECONDITION", "NOT_FINISHED"):
        await old.seat(1).rematch()
    await old.resign(seat=1)
    spectator = site.api.holding((await old.issue_spectator_token()).token)
    eve = await site.player("eve")

    for call in (old.at(spectator).rematch(), old.at(eve).rematch(), old.seat(1).rematch(seat=2)):
        with refused("PERMISSION_DENIED"):
            await call
    offer = await old.seat(1).rematch()
    with refused("PERMISSION_DENIED", "NOT_INVITED"):
        await eve.join_table(table_id=offer.table.id)


async def test_asking_again_does_not_bring_back_a_token_that_was_revoked(embedded_site):
    old = await finished(embedded_site.api, seats=seated("ann", "bob"))
    offer = await old.seat(1).rematch()
    await embedded_site.api.issue_seat_token(table_id=offer.table.id, seat=offer.seat_token.seat)

    assert not (await old.seat(1).rematch()).HasField("seat_token")


async def test_a_call_that_is_cut_off_is_finished_by_its_retry(site):
    old = await finished(site.api)
    with dying_after(site, 1), refused("UNAVAILABLE"):
        await old.seat(1).rematch(request_id="again")

    offer = await old.seat(1).rematch(request_id="again")

    assert ((await old.now()).rematch_id, offer.table.version) == (offer.table.id, 1)


async def test_a_series_of_guests_cannot_make_tables_without_end(embedded_site, monkeypatch):
    monkeypatch.setattr("rulekeeper.api.limits.rate_limits.MAX_PLAYER_TABLES_PER_HOUR", 2)
    table = (await finished(embedded_site.api, seats=[{"guest": True}, {"bot": "random"}])).seat(1)
    for _ in range(2):
        reply = await table.rematch()
        table = OpenTable(table.api.holding(reply.seat_token.token), reply.table.id, {})
        await table.resign()

    with refused("RESOURCE_EXHAUSTED", "TOO_MANY_TABLES"):
        await table.rematch()
