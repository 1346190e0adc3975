"""Invited seats, and starting without the empty ones."""

import asyncio
from uuid import uuid4

import pytest

from rulekeeper.v1 import tables_pb2 as pb
from tests.reputation.games import profile, thumb
from tests.support.client import Refused, refused
from tests.support.playing import start
from tests.support.tables import MOVES, OpenTable, keys_of, open_table, seated

ANYONE = {"invited": True}
CLOCK = {"bank": {"seconds": 60}}


def invited(player_id):
    return {"player_id": player_id, "invited": True}


def states_of(table):
    return [pb.SeatState.Name(seat.state).removeprefix("SEAT_STATE_") for seat in table.seats]


async def with_link(api, **fields):
    """A table, and the same table as a holder of its invitation sees it."""
    created = await api.create_table(**{"game": "injawara", **fields})
    table = OpenTable(api, created.table.id, {t.seat: t.token for t in created.seat_tokens})
    return table, table.at(api.holding(created.invitation))


async def test_a_challenge_waits_unlisted_with_no_clock_until_its_player_accepts(site):
    ann, bob, eve = [await site.player(name) for name in ("ann", "bob", "eve")]
    table = await open_table(ann, seats=[*seated("ann"), invited("bob")], clock=CLOCK)
    await site.pass_time(30)

    assert table.tokens.keys() == {1}
    assert not (await eve.list_tables(phase="PHASE_LOBBY")).tables
    with refused("PERMISSION_DENIED", "NOT_YOUR_TABLE"):
        await table.at(eve).now()
    for seat in (0, 2):
        with refused("PERMISSION_DENIED", "NOT_INVITED"):
            await table.at(eve).join_table(seat=seat)
    [offer] = (await bob.list_tables(player_id="bob", phase="PHASE_LOBBY")).tables
    assert (states_of(offer), offer.seats[1].player_id) == (["TAKEN", "INVITED"], "bob")

    started = (await table.at(bob).join_table()).table
    assert (started.phase, started.seats[0].time_left.seconds) == (pb.PHASE_PLAYING, 60)


async def test_a_backend_s_match_starts_only_when_both_have_accepted(embedded_site):
    table = await open_table(embedded_site.api, seats=[invited("ann"), invited("bob")])
    assert table.tokens == {}
    joined = await table.at(await embedded_site.player("bob")).join_table()
    assert (joined.seat_token.seat, joined.table.phase) == (2, pb.PHASE_LOBBY)
    assert (await table.join_table(player_id="ann")).table.phase == pb.PHASE_PLAYING


async def test_one_link_seats_a_class_each_with_a_token_that_nobody_else_has_seen(site):
    teacher = await site.player("teacher")
    table, link = await with_link(teacher, seats=[ANYONE] * 6, request_id="lesson")
    requests = [{"request_id": uuid4().hex, "display_name": f" 生徒{n} "} for n in range(4)]

    joined = await asyncio.gather(*(link.join_table(**request) for request in requests))
    named = await table.at(await site.player("ann")).join_table(invitation=link.api.token)

    assert sorted(each.seat_token.seat for each in joined) == [1, 2, 3, 4]
    assert await link.join_table(**requests[0]) == joined[0]
    lobby = await link.now()
    assert {seat.display_name for seat in lobby.seats} == {"", *(f"生徒{n}" for n in range(4))}
    assert [seat.player_id for seat in lobby.seats] == ["", "", "", "", "ann", ""]
    assert (lobby.host_id, named.seat_token.seat) == ("teacher", 5)
    again = await teacher.create_table(game="injawara", seats=[ANYONE] * 6, request_id="lesson")
    assert (again.invitation, list(again.seat_tokens)) == (link.api.token, [])


async def test_an_invitation_reads_only_the_lobby_and_does_nothing_else(embedded_site):
    ann = await embedded_site.player("ann")
    table, link = await with_link(ann, game="tenpenny", seats=[*seated("ann"), ANYONE])
    stream = await link.watch_table(after_version=1).opened()
    for call in (link.start_table, link.cancel_table, link.leave_table, link.issue_spectator_token):
        with refused("PERMISSION_DENIED"):
            await call()
    with refused("PERMISSION_DENIED", "PLAYER_REQUIRED"):
        await link.join_table(player_id="bob")
    with refused("INVALID_ARGUMENT", "REQUEST_ID_TOO_SHORT"):
        await link.join_table(request_id="1")

    request = {"request_id": uuid4().hex}
    joined = await link.join_table(**request)

    assert await link.join_table(**request) == joined
    for call in (link.now, link.render_table, stream.next):
        with refused("PERMISSION_DENIED", "INVITATION_OVER"):
            await call()
    with refused("FAILED_PRECONDITION", "ALREADY_STARTED"):
        await link.join_table()
    for host in (table, table.seat(1)):
        with refused("PERMISSION_DENIED", "NOT_YOUR_SEAT"):
            await host.resign(seat=2)


async def test_a_link_gives_no_named_seat_and_none_at_another_table(embedded_site):
    site, eve = embedded_site, await embedded_site.player("eve")
    table, link = await with_link(site.api, seats=[invited("bob"), ANYONE, ANYONE])
    other, _ = await with_link(site.api, seats=[ANYONE] * 2)

    with refused("PERMISSION_DENIED", "NOT_INVITED"):
        await link.join_table(seat=1)
    with refused("PERMISSION_DENIED", "NOT_INVITED"):
        await table.at(eve).join_table()
    with refused("PERMISSION_DENIED", "BAD_INVITATION"):
        await other.at(eve).join_table(invitation=link.api.token)
    with refused("PERMISSION_DENIED", "NOT_YOUR_TABLE"):
        await other.at(link.api).join_table()
    bob = table.at(await site.player("bob"))
    assert (await bob.join_table(invitation=link.api.token)).seat_token.seat == 1


async def test_a_display_name_earns_no_reputation(embedded_site, replies_wait_for_reports):
    table, link = await with_link(embedded_site.api, game="lits", seats=[*seated("ann"), ANYONE])
    await link.join_table(display_name="bob")
    await table.resign(seat=2)
    assert [(await profile(embedded_site.api, name)).games for name in ("ann", "bob")] == [0, 0]


@pytest.mark.parametrize("setting", [{"rated": True}, {"minimum_reputation": {"min_games": 0}}])
async def test_a_table_that_needs_a_profile_takes_no_guest(embedded_site, setting):
    _, link = await with_link(embedded_site.api, game="lits", seats=[ANYONE] * 2, **setting)
    with refused("PERMISSION_DENIED", "NAMED_PLAYERS_ONLY"):
        await link.join_table()


@pytest.mark.parametrize("how", ["declined", "withdrawn"])
async def test_a_challenge_that_is_off_is_cancelled(embedded_site, how):
    ann, bob = [await embedded_site.player(name) for name in ("ann", "bob")]
    table = await open_table(ann, seats=[*seated("ann"), invited("bob")])
    call = table.at(bob).leave_table if how == "declined" else table.remove_player
    request = {"request_id": "no"} | ({} if how == "declined" else {"player_id": "bob"})

    reply = await call(**request)

    assert (keys_of(reply), await call(**request)) == ([how, "cancelled"], reply)
    assert not (await bob.list_tables(player_id="bob")).tables


async def test_a_declined_seat_is_closed_and_the_host_starts_without_it(embedded_site):
    ann, bob, cat = [await embedded_site.player(name) for name in ("ann", "bob", "cat")]
    table = await open_table(
        ann, game="tenpenny", seats=[invited("bob"), invited("cat"), *seated("ann")]
    )
    await table.at(bob).leave_table()
    with refused("FAILED_PRECONDITION", "TOO_FEW_SEATED"):
        await table.start_table()

    lobby = (await table.at(cat).join_table()).table
    with refused("PERMISSION_DENIED", "NOT_INVITED"):
        await table.at(bob).join_table()

    assert states_of(lobby) == ["CLOSED", "TAKEN", "TAKEN"]
    started = (await table.start_table()).table
    assert ([seat.player_id for seat in started.seats], started.viewer_seat) == (["cat", "ann"], 2)


async def test_the_host_removes_a_guest_and_withdraws_the_link(embedded_site):
    table, link = await with_link(await embedded_site.player("teacher"), seats=[ANYONE] * 3)
    rude, polite = [(await link.join_table(display_name=name)).seat_token for name in "ab"]

    removed = await table.remove_player(seat=rude.seat)
    renewed = (await table.renew_invitation()).invitation

    assert states_of(removed.table) == ["INVITED", "TAKEN", "INVITED"]
    assert removed.events[0].text == "The host removed a from seat 1."
    for revoked in (link, table.at(link.api.holding(rude.token))):
        with refused("UNAUTHENTICATED"):
            await revoked.join_table()
    assert (await table.at(link.api.holding(renewed)).join_table()).seat_token.seat == 1
    assert (await table.at(link.api.holding(polite.token)).now()).viewer_seat == 2


async def test_starting_early_renumbers_seats_and_the_game_can_be_replayed(site):
    seats = [ANYONE, {"bot": "random", "display_name": "Robo"}, ANYONE, ANYONE]
    table, link = await with_link(site.api, game="tenpenny", seats=seats, clock=CLOCK, seed=5)
    request = {"seat": 4, "display_name": "Zoë", "request_id": uuid4().hex}
    joined = await link.join_table(**request)
    guest = table.at(site.api.holding(joined.seat_token.token))
    stream = await guest.watch_table(after_version=2).opened()

    started = await table.start_table(request_id="go")

    assert [(s.bot, s.display_name) for s in started.table.seats] == [
        ("random", "Robo"),
        ("", "Zoë"),
    ]
    assert await table.start_table(request_id="go") == started
    assert await link.join_table(**request) == joined
    assert (await stream.next()).table.viewer_seat == 2
    assert len((await guest.now(version=2)).seats) == 4
    await guest.play_any()
    await guest.resign()
    await site.evict()
    export = await table.export_table()
    assert export.initial_state == start("tenpenny", 2, seed=5).state()
    assert (await site.api.verify_record(record=export.record)).state == export.state


async def test_a_backend_s_watch_of_a_seat_never_passes_to_another_player(embedded_site):
    table = await open_table(
        embedded_site.api, game="tenpenny", seats=seated("ann", "", "bob", "cat")
    )
    lobby = await table.now()
    anns, bobs = [await table.watch_table(etag=lobby.etag, seat=seat).opened() for seat in (1, 3)]

    await table.seat(1).start_table()

    assert (await anns.next()).table.phase == pb.PHASE_PLAYING
    for stream in (bobs, table.watch_table(etag=lobby.etag, seat=3)):
        with refused("FAILED_PRECONDITION", "SEATS_RENUMBERED"):
            await stream.next()
    assert len(await table.watch_table(after_version=0, seat=3).take(2)) == 2


async def test_an_option_that_names_a_seat_that_has_gone_returns_to_its_default(embedded_site):
    seats = seated("ann", "", "", "bob")
    table = await open_table(
        embedded_site.api, game="tenpenny", seats=seats, options={"first_seat": "4"}
    )
    assert (await table.start_table()).table.options["first_seat"] == "1"


async def test_a_player_cannot_shrink_a_backend_s_rated_table(embedded_site):
    table = await open_table(
        embedded_site.api, game="tenpenny", seats=seated("ann", "bob", ""), rated=True
    )
    with refused("PERMISSION_DENIED", "API_KEY_REQUIRED"):
        await table.seat(1).start_table()


async def test_a_guest_who_keeps_leaving_wears_out_only_the_link(embedded_site, monkeypatch):
    monkeypatch.setattr("rulekeeper.tables.commands.join.MAX_GUEST_DEPARTURES", 2)
    table, link = await with_link(await embedded_site.player("teacher"), seats=[ANYONE] * 3)
    request = {"request_id": uuid4().hex}
    first = await link.join_table(**request)
    for _ in range(2):
        await table.at(link.api.holding((await link.join_table()).seat_token.token)).leave_table()
    with refused("FAILED_PRECONDITION", "INVITATION_WORN_OUT"):
        await link.join_table()

    renewed = (await table.renew_invitation()).invitation

    assert await link.join_table(**request) == first
    assert (await table.at(link.api.holding(renewed)).join_table()).seat_token.seat == 2


async def test_a_lobby_s_private_warning_does_not_pass_to_whoever_gets_its_seat_number(
    embedded_site,
):
    site = embedded_site
    await thumb(site.api, "ann", "bob", "down")
    table = await open_table(site.api, game="tenpenny", seats=seated("", "ann", "bob"))
    await table.start_table()

    [first] = await table.at(await site.player("bob")).watch_table(after_version=0).take(1)

    assert "thumb_down_warning" not in keys_of(first)


async def test_only_the_host_starts_and_never_with_bots_alone_or_from_a_state(embedded_site):
    ann, bob = [await embedded_site.player(name) for name in ("ann", "bob")]
    table = await open_table(ann, game="tenpenny", seats=[{"bot": "search"}] * 2 + [{}, {}])
    with refused("PERMISSION_DENIED", "TOO_MANY_BOTS"):
        await table.start_table()
    await table.at(bob).join_table()
    with refused("PERMISSION_DENIED", "NOT_THE_HOST"):
        await table.at(bob).start_table()

    state = start("tenpenny", 3).state()
    resumed = await open_table(embedded_site.api, state=state, seats=seated("ann", "bob", ""))
    with refused("FAILED_PRECONDITION", "MADE_FROM_A_STATE"):
        await resumed.start_table()


async def test_a_start_and_a_late_arrival_do_not_both_win(site):
    table, link = await with_link(site.api, seats=[*seated("ann"), ANYONE, ANYONE])

    late, _ = await asyncio.gather(link.join_table(), table.start_table(), return_exceptions=True)

    assert len((await table.now()).seats) == (1 if isinstance(late, Refused) else 2)


async def test_a_player_s_lobby_is_cancelled_when_its_last_person_leaves(embedded_site):
    ann, bob = [await embedded_site.player(name) for name in ("ann", "bob")]
    own = await open_table(ann, game="tenpenny", seats=[*seated("ann", "", ""), {"guest": True}])
    backends = await open_table(embedded_site.api, seats=seated("ann", ""))
    hosted = await open_table(ann, seats=seated("", ""))
    for table in (own, hosted):
        await table.at(bob).join_table()

    assert keys_of(await own.leave_table()) == ["left", "new_host"]
    assert keys_of(await own.at(bob).leave_table()) == ["left", "cancelled"]
    assert keys_of(await backends.at(ann).leave_table()) == ["left"]
    assert keys_of(await hosted.at(bob).leave_table()) == ["left"]


@pytest.mark.parametrize(
    ("seat", "reason"),
    [
        ({"invited": True, "bot": "random"}, "INVITED_AND_ANOTHER"),
        ({"invited": True, "guest": True}, "INVITED_AND_ANOTHER"),
        ({"invited": True, "display_name": "Bo"}, "NAME_FOR_AN_EMPTY_SEAT"),
        ({"guest": True, "display_name": "a\nb"}, "BAD_ID"),
        ({"guest": True, "display_name": "a" * 129}, "TOO_LONG"),
        (invited("ann"), "PLAYER_NAMED_TWICE"),
    ],
)
async def test_a_seat_that_makes_no_sense_is_refused(embedded_site, seat, reason):
    with refused("INVALID_ARGUMENT", reason):
        await open_table(embedded_site.api, seats=[*seated("ann"), seat])


async def test_any_player_may_find_and_watch_a_table_that_is_open_to_spectators(site):
    eve = await site.player("eve")
    closed = await open_table(site.api, seats=seated("ann", "bob"))
    table = await open_table(
        site.api, game="tenpenny", seats=seated("ann", "bob"), open_to_spectators=True
    )
    await open_table(site.api, seats=[invited("ann"), ANYONE], open_to_spectators=True)

    assert [each.id for each in (await eve.list_tables(open_to_spectators=True)).tables] == [
        table.id
    ]
    assert await table.at(eve).now() == await table.now()
    for call in (closed.at(eve).now(), table.at(eve).now(seat=1), table.at(eve).export_table()):
        with refused("PERMISSION_DENIED"):
            await call
    with refused("PERMISSION_DENIED", "NO_SEAT_HELD"):
        await table.at(eve).play(MOVES[0])
    await table.resign(seat=1)
    await site.evict()
    assert len((await eve.list_tables(open_to_spectators=True)).tables) == 1


async def test_a_table_says_who_created_it(embedded_site):
    creators = {
        pb.CREATOR_BACKEND: embedded_site.api,
        pb.CREATOR_PLAYER: await embedded_site.player("ann"),
    }
    for creator, api in creators.items():
        assert (await (await open_table(api, seats=seated("ann", ""))).now()).creator == creator
