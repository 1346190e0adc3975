import asyncio

import pytest

from rulekeeper.v1 import tables_pb2 as pb
from tests.support.client import Refused, refused
from tests.support.site import open_site
from tests.support.tables import MOVES, keys_of, open_table, seated


async def ids(api, **filters):
    return [table.id for table in (await api.list_tables(**filters)).tables]


async def test_the_game_is_hidden_until_the_last_seat_is_taken(site):
    table = await open_table(await site.player("ann"), seats=seated("", "ann"))
    waiting = await table.now()
    assert (waiting.phase, waiting.host_id, waiting.viewer_seat) == (pb.PHASE_LOBBY, "ann", 2)
    assert [seat.state for seat in waiting.seats] == [pb.SEAT_STATE_OPEN, pb.SEAT_STATE_TAKEN]
    assert not waiting.HasField("view")
    assert (waiting.status.ByteSize(), await table.legal(), list(table.tokens)) == (0, [], [2])
    with refused("FAILED_PRECONDITION", "NOT_STARTED"):
        await table.play(MOVES[0])

    joined = await table.at(await site.player("bob")).join_table()
    assert (keys_of(joined), joined.table.status.to_move) == (["joined", "started"], [1])
    assert (await table.at(site.api.holding(joined.seat_token.token)).play(MOVES[0])).move.seat == 1


async def test_a_player_a_guest_a_bot_and_a_stranger_share_a_table(site):
    seats = [{"player_id": "ann"}, {"guest": True}, {"bot": "random"}, {}]
    table = await open_table(await site.player("ann"), game="tenpenny", seats=seats)
    guest, bob = table.at(site.api.holding(table.tokens[2])), table.at(await site.player("bob"))
    waiting = await guest.now()
    assert (list(table.tokens), waiting.viewer_seat) == ([1, 2], 2)
    assert [seat.seat for seat in waiting.seats if seat.state == pb.SEAT_STATE_OPEN] == [4]
    with refused("FAILED_PRECONDITION", "SEAT_TAKEN"):
        await bob.join_table(seat=2)
    with refused("FAILED_PRECONDITION", "GUEST_SEAT"):
        await guest.leave_table()

    assert (await bob.join_table()).table.phase == pb.PHASE_PLAYING
    assert (await guest.play((await guest.legal())[0])).move.seat == 2
    with refused("INVALID_ARGUMENT", "GUEST_AND_ANOTHER"):
        await open_table(site.api, seats=[{"guest": True, "player_id": "ann"}])


async def test_of_many_who_race_for_a_seat_one_gets_it(site):
    table = await open_table(site.api, seats=seated("ann"))
    racers = [table.join_table(player_id=f"player {n}") for n in range(10)]
    results = await asyncio.gather(*racers, return_exceptions=True)
    assert [r.reason for r in results if isinstance(r, Refused)] == ["ALREADY_STARTED"] * 9


async def test_a_seat_is_taken_once_and_a_player_seated_once(site):
    table = await open_table(site.api, seats=seated("", ""))
    first = await table.join_table(player_id="ann", seat=2, request_id="j")
    assert await table.join_table(player_id="ann", seat=2, request_id="j") == first
    with refused("FAILED_PRECONDITION", "ALREADY_SEATED"):
        await table.join_table(player_id="ann")
    with refused("FAILED_PRECONDITION", "SEAT_TAKEN"):
        await table.join_table(player_id="bob", seat=2)
    with refused("INVALID_ARGUMENT", "NO_SUCH_SEAT"):
        await table.join_table(player_id="bob", seat=-1)


async def test_leaving_opens_the_seat_and_revokes_its_token_but_can_be_retried(site):
    table = await open_table(site.api, seats=seated("ann"))
    left = await table.seat(1).leave_table(request_id="bye")
    assert (left.table.seats[0].state, left.table.host_id) == (pb.SEAT_STATE_OPEN, "")
    assert (await table.join_table(player_id="bob")).table.host_id == "bob"

    assert await table.seat(1).leave_table(request_id="bye") == left
    with refused("UNAUTHENTICATED", "BAD_CREDENTIAL"):
        await table.seat(1).now()


async def test_a_removed_player_cannot_come_back(site):
    host, bob = await site.player("ann"), await site.player("bob")
    table = await open_table(host, seats=seated("", ""))
    await table.at(bob).join_table()
    with refused("PERMISSION_DENIED", "NOT_THE_HOST"):
        await table.at(bob).cancel_table()

    assert keys_of(await table.remove_player(player_id="bob")) == ["removed"]
    with refused("FAILED_PRECONDITION", "REMOVED_BY_HOST"):
        await table.at(bob).join_table()
    with refused("FAILED_PRECONDITION", "NOT_SEATED"):
        await table.remove_player(player_id="bob")


async def test_after_the_start_nobody_leaves_and_only_a_backend_cancels(site):
    table = await open_table(site.api, seats=seated("ann", "bob"))
    host = table.seat(1)
    for attempt in (host.leave_table(), host.remove_player(player_id="bob"), host.cancel_table()):
        with refused("FAILED_PRECONDITION", "ALREADY_STARTED"):
            await attempt

    ended = (await table.cancel_table()).table
    assert (ended.end_reason, ended.status.over) == (pb.END_REASON_CANCELLED, True)
    assert (ended.status.winners, ended.status.to_move) == ([], [])


@pytest.mark.parametrize(
    ("game", "host", "may"),
    [("injawara", "teacher", True), ("injawara", "ann", False), ("lits", "teacher", False)],
)
async def test_a_host_ends_a_game_only_if_it_is_a_teams_and_they_have_no_seat(
    site, game, host, may
):
    seats = seated("ann" if host == "ann" else "", "")
    table = await open_table(await site.player(host), game=game, seats=seats)
    for name in ("bob",) if host == "ann" else ("ann", "bob"):
        await table.at(await site.player(name)).join_table()
    with refused("PERMISSION_DENIED", "NOT_THE_HOST"):
        await table.at(await site.player("bob")).cancel_table()
    if may:
        assert (await table.cancel_table()).table.end_reason == pb.END_REASON_CANCELLED
    else:
        with refused("FAILED_PRECONDITION", "ALREADY_STARTED"):
            await table.cancel_table()


async def test_tables_are_listed_by_game_phase_label_player_and_turn(site):
    created = []
    for fields in (
        {"seats": seated("ann", "bob"), "labels": {"channel": "general", "rated": "yes"}},
        {"seats": seated("bob", "ann"), "labels": {"channel": "general"}},
        {"seats": seated("cat"), "labels": {"channel": "kids"}},
    ):
        site.clock.jump(1)
        created.append(await open_table(site.api, **fields))
    first, second, waiting = (table.id for table in created)
    ann = await site.player("ann")

    assert await ids(site.api, game="lits") == [waiting, second, first]
    assert await ids(site.api, game="other") == []
    assert await ids(ann, phase="PHASE_LOBBY") == [waiting]
    assert await ids(site.api, labels={"channel": "general"}) == [second, first]
    assert await ids(site.api, labels={"channel": "general", "rated": "yes"}) == [first]
    assert await ids(ann, player_id="ann") == [second, first]
    assert await ids(ann, to_move=True) == [first]

    await created[1].play(MOVES[0])
    await created[0].resign(seat=2)
    assert await ids(ann, to_move=True) == [second]
    assert await ids(ann, player_id="ann", phase="PHASE_ENDED") == [first]
    assert not any(table.HasField("view") for table in (await site.api.list_tables()).tables)


async def test_pages_skip_and_repeat_nothing_while_tables_come_and_go(site):
    created = []
    for number in range(45):
        site.clock.jump(number % 2)
        created.append(await open_table(site.api, seats=seated("ann")))

    listed, token = [], ""
    for _ in range(3):
        page = await site.api.list_tables(phase="PHASE_LOBBY", page_size=15, page_token=token)
        listed += page.tables
        token = page.next_page_token
        await site.api.cancel_table(table_id=page.tables[-1].id)
        site.clock.jump(1)
        await open_table(site.api, seats=seated("bob"))

    assert token == ""
    assert sorted(table.id for table in listed) == sorted(table.id for table in created)
    times = [table.create_time.seconds for table in listed]
    assert times == sorted(times, reverse=True)


async def test_issuing_a_seats_token_again_revokes_the_old_one(site):
    table = await open_table(site.api)
    await table.seat(1).play(MOVES[0], request_id="1")
    watching = await table.seat(1).watch_table().opened()

    issued = await table.issue_seat_token(seat=1, request_id="again")
    assert await table.issue_seat_token(seat=1, request_id="again") == issued
    for attempt in (
        table.seat(1).now(),
        table.seat(1).play(MOVES[0], request_id="1"),
        watching.rest(),
    ):
        with refused("UNAUTHENTICATED", "BAD_CREDENTIAL"):
            await attempt
    renewed = await table.at(site.api.holding(issued.seat_token.token)).now()
    assert (renewed.viewer_seat, renewed.version) == (1, 2)


async def test_spectator_tokens_last_until_they_are_revoked(site):
    table = await open_table(site.api)
    first, second = [(await table.issue_spectator_token()).token for _ in range(2)]
    assert (await table.at(site.api.holding(first)).now()).viewer_seat == 0
    await table.issue_spectator_token(revoke_others=True)
    with refused("UNAUTHENTICATED", "BAD_CREDENTIAL"):
        await table.at(site.api.holding(second)).now()


async def test_the_store_holds_no_credential(own_redis):
    async with open_site(redis_url=own_redis.url) as site:
        ann = await site.player("ann")
        table = await open_table(ann, request_id="create")
        spectator = await table.issue_spectator_token(request_id="watch")
        await table.seat(1).play(MOVES[0], request_id="move")
        await table.at(site.api).play(MOVES[1], request_id="move")

    own_redis.client.shutdown()
    written = b"".join(file.read_bytes() for file in own_redis.folder.rglob("*.aof"))
    assert table.id.encode() in written
    for secret in (site.api.token, ann.token, spectator.token, *table.tokens.values()):
        assert secret[-16:].encode() not in written


async def test_comings_and_goings_are_bounded(site, monkeypatch):
    monkeypatch.setattr("rulekeeper.tables.commands.draft.MAX_NON_MOVE_VERSIONS", 5)
    table = await open_table(site.api, seats=seated("", ""))
    for _ in range(2):
        await table.join_table(player_id="ann")
        await table.leave_table(seat=1)
    with refused("RESOURCE_EXHAUSTED", "LOG_FULL"):
        await table.join_table(player_id="ann")


async def test_one_player_cannot_wear_out_a_lobby_for_the_others(site):
    table = await open_table(site.api, seats=seated("", ""))
    for _ in range(10):
        await table.join_table(player_id="eve")
        await table.leave_table(seat=1)
    with refused("RESOURCE_EXHAUSTED", "LEFT_TOO_OFTEN"):
        await table.join_table(player_id="eve")
    assert (await table.join_table(player_id="bob")).seat_token.seat == 1


async def test_a_host_with_no_seat_finds_the_table_among_their_own(site):
    ann = await site.player("ann")
    table = await open_table(ann)
    assert await ids(ann, player_id="ann") == [table.id]
    assert await ids(ann, to_move=True) == []


async def test_a_player_may_create_a_hundred_tables_at_once_but_not_go_on_so(embedded_site):
    ann = await embedded_site.player("ann")
    for _ in range(100):
        await open_table(ann)
    with refused("RESOURCE_EXHAUSTED", "TOO_MANY_TABLES"):
        for _ in range(100):
            await open_table(ann)
    await open_table(await embedded_site.player("bob"))
