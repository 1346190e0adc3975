"""Only the giver of a thumb down is warned, wherever the version is seen from."""

from rulekeeper.auth.callers import Player
from rulekeeper.v1.tables_pb2 import PHASE_LOBBY
from tests.reputation.games import seated, thumb
from tests.support.client import refused
from tests.support.tables import watching_slowly

WARNING = "table.event.thumb_down_warning"


def warned_of(*replies):
    return [e.params["player"] for reply in replies for e in reply.events if e.key == WARNING]


async def replay(api, table_id, **fields):
    """The warnings in a table's whole log, as one viewer is shown it."""
    latest = (await api.get_table(table_id=table_id)).table.version
    stream = api.watch_table(table_id=table_id, after_version=0, **fields)
    updates = await stream.take(latest)
    stream.call.cancel()
    return warned_of(*updates)


async def lobby(site, *players):
    return await seated(site.api, *players, game="injawara", players=4)


async def players(site, *names):
    return [await site.player(name) for name in names]


async def test_a_player_who_joins_is_warned_of_someone_they_gave_a_thumb_down(site):
    await thumb(site.api, "cat", "ann", "down")
    await thumb(site.api, "cat", "bob", "up")
    table_id = await lobby(site, "ann", "bob")

    joined = await (await site.player("cat")).join_table(table_id=table_id)

    assert warned_of(joined) == ["ann"]
    assert joined.events[-1].text == (
        "You gave a thumb down to ann, who is in seat 1. Only you can see this."
    )


async def test_a_seated_player_is_warned_once_when_such_a_player_joins(site):
    await thumb(site.api, "ann", "bob", "down")
    ann, bob, cat = await players(site, "ann", "bob", "cat")
    table_id = await lobby(site, "ann")
    stream = ann.watch_table(table_id=table_id)
    await stream.next()

    replies = [await bob.join_table(table_id=table_id), await cat.join_table(table_id=table_id)]

    assert [warned_of(update) for update in await stream.take(2)] == [["bob"], []]
    assert warned_of(*replies) == []


async def test_players_seated_by_a_backend_are_warned_too(site):
    await thumb(site.api, "bob", "ann", "down")
    seats = [{"player_id": "ann"}, {"player_id": "bob"}]

    created = await site.api.create_table(game="lits", seats=seats)

    assert warned_of(created) == []
    assert await replay(site.api, created.table.id, seat=2) == ["ann"]


async def test_a_removed_thumb_warns_nobody(site):
    await thumb(site.api, "bob", "ann", "down")
    await thumb(site.api, "bob", "ann", "none")
    table_id = await lobby(site, "ann")

    assert warned_of(await site.api.join_table(table_id=table_id, player_id="bob")) == []


async def test_a_player_can_ask_for_warnings_before_taking_the_last_seat(site):
    await thumb(site.api, "bob", "ann", "down")
    await thumb(site.api, "ann", "bob", "down")
    table_id = await seated(site.api, "ann", "")
    bob = await site.player("bob")

    tried = await bob.join_table(table_id=table_id, validate_only=True)

    assert [field.name for field, _ in tried.ListFields()] == ["events"]
    assert [(event.key, event.params["player"]) for event in tried.events] == [(WARNING, "ann")]
    assert (await bob.get_table(table_id=table_id)).table.phase == PHASE_LOBBY

    filtered = await seated(site.api, "ann", "", minimum_reputation={"min_games": 1})
    with refused("FAILED_PRECONDITION", "TOO_FEW_GAMES"):
        await bob.join_table(table_id=filtered, validate_only=True)


async def test_nobody_else_finds_a_warning_in_a_replay_or_an_export(site):
    await thumb(site.api, "ann", "bob", "down")
    ann, bob = await players(site, "ann", "bob")
    table_id = await seated(site.api, "ann", "")
    seat_token = (await bob.join_table(table_id=table_id)).seat_token.token
    spectator_token = (await site.api.issue_spectator_token(table_id=table_id)).token
    await bob.resign(table_id=table_id)

    assert await replay(ann, table_id) == ["bob"]
    for viewer in (bob, bob.holding(seat_token), bob.holding(spectator_token), site.api):
        assert await replay(viewer, table_id) == []
        assert (await viewer.get_table(table_id=table_id)).table.version == 3
        assert b"thumb" not in (await viewer.export_table(table_id=table_id)).SerializeToString()


async def test_whoever_takes_over_a_seat_does_not_see_its_earlier_warnings(site):
    await thumb(site.api, "bob", "ann", "down")
    ann, bob, cat = await players(site, "ann", "bob", "cat")
    table_id = await lobby(site, "ann")
    await bob.join_table(table_id=table_id, seat=2)
    await bob.leave_table(table_id=table_id)

    seat_token = (await cat.join_table(table_id=table_id, seat=2)).seat_token.token
    assert await replay(cat, table_id) == await replay(cat.holding(seat_token), table_id) == []

    await cat.leave_table(table_id=table_id)
    await ann.leave_table(table_id=table_id)
    for seat, player in enumerate(["cat", "ann", "dan", "eve"], 1):
        await site.api.join_table(table_id=table_id, player_id=player, seat=seat)
    assert await replay(ann, table_id) == await replay(site.api, table_id, seat=2) == []


async def test_a_retried_join_does_not_show_the_warnings_of_the_seat_s_next_player(site):
    await thumb(site.api, "ann", "bob", "down")
    ann, bob = await players(site, "ann", "bob")
    table_id = await lobby(site, "ann")
    await bob.join_table(table_id=table_id, seat=2, request_id="first")
    await bob.leave_table(table_id=table_id)
    await ann.leave_table(table_id=table_id)
    await ann.join_table(table_id=table_id, seat=2)

    assert warned_of(await bob.join_table(table_id=table_id, seat=2, request_id="first")) == []


async def test_a_slow_watcher_who_takes_over_a_seat_does_not_see_its_earlier_warnings(site):
    await thumb(site.api, "bob", "ann", "down")
    table_id = await lobby(site, "ann")
    for player in ("bob", "dan"):
        await site.api.join_table(table_id=table_id, player_id=player)

    bobs_join = await site.api.watch_table(table_id=table_id, seat=2, after_version=1).next()
    async with watching_slowly(
        site, Player("", "cat", 0), table_id=table_id, after_version=0
    ) as sink:
        await sink.first()
        await site.api.leave_table(table_id=table_id, seat=2)
        await site.api.join_table(table_id=table_id, player_id="cat", seat=2)
        update = await sink.next()

    assert (update.table.etag, update.table.viewer_seat) == (bobs_join.table.etag, 2)
    assert (warned_of(bobs_join), warned_of(update)) == (["ann"], [])
