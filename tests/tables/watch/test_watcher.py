import asyncio

from harness.programs import eventually
from rulekeeper.api.rest import responses
from rulekeeper.auth.callers import Backend
from rulekeeper.store.redis.pubsub import Subscriber
from rulekeeper.v1.tables_pb2 import PlayTableRequest
from tests.support.client import Refused, refused, server_sent_events, unpack
from tests.support.site import open_site
from tests.support.tables import MOVES, keys_of, open_table, seated, versions_of, watching_slowly

LAST = len(MOVES) + 1


async def test_a_watcher_gets_a_snapshot_and_then_every_version_until_the_end(site):
    table = await open_table(site.api)
    await table.play(MOVES[0])
    stream = await table.seat(2).watch_table().opened()
    first = await stream.next()
    await table.play(*MOVES[1:])
    updates = await stream.rest()

    assert (first.snapshot, first.table.version, list(first.events)) == (True, 2, [])
    assert versions_of(updates) == list(range(3, LAST + 1))
    assert [update.move.notation for update in updates] == MOVES[1:]
    assert keys_of(updates[-1]) == ["placed", "no_placement_left", "won"]
    assert not any(update.snapshot for update in updates)


async def test_watching_resumes_from_any_version_with_just_what_a_live_watcher_got(site):
    table = await open_table(site.api)
    live = await table.watch_table(after_version=0).opened()
    await table.play(*MOVES)
    log = await live.rest()

    assert [len(unpack(update.table.view).pieces) for update in log[:4]] == [0, 1, 1, 2]
    for seen in range(1, LAST + 1):
        assert await table.watch_table(after_version=seen).rest() == log[seen:]
        assert await table.watch_table(etag=log[seen - 1].table.etag).rest() == log[seen:]


async def test_watchers_who_arrive_in_mid_play_see_no_gap_or_repeat(site):
    table = await open_table(site.api)
    watching = []
    for move in MOVES:
        watching.append(asyncio.create_task(table.watch_table(after_version=0).rest()))
        await table.play(move)
    for updates in await asyncio.gather(*watching):
        assert versions_of(updates) == list(range(1, LAST + 1))


async def test_a_place_that_is_not_in_the_log_gets_a_snapshot(site):
    table = await open_table(site.api)
    await table.play(*MOVES[:3])
    lost = [{"etag": f"{version}-0123456789abcdef"} for version in (2, 4, 9)]
    for place in (*lost, {"etag": "nonsense"}, {"after_version": 9}):
        update = await table.watch_table(**place).next()
        assert (update.snapshot, update.table.version) == (True, 4)


async def test_history_lost_under_a_watcher_is_replaced_by_a_snapshot(empty_redis):
    async with open_site(redis_url=empty_redis.url) as site:
        table = await open_table(site.api)
        [key] = empty_redis.client.keys(f"*:table:{table.id}")
        replicated = empty_redis.client.dump(key)
        stream = await table.watch_table(after_version=1).opened()
        lost = (await table.play(MOVES[0])).table
        assert (await stream.next()).table.etag == lost.etag

        empty_redis.client.restore(key, 0, replicated, replace=True)
        again = (await table.play("I a1 a2 a3 a4")).table
        assert again.version == lost.version
        with refused("ABORTED", "STALE_ETAG"):
            await table.play("swap", etag=lost.etag)

        while (update := await stream.next()).table.etag != again.etag:
            assert update.snapshot
        await table.play("swap")
        assert (await stream.next()).move.notation == "swap"


async def test_a_version_lost_before_it_was_sent_causes_no_snapshot(empty_redis):
    redis = empty_redis.client
    async with open_site(redis_url=empty_redis.url) as site:
        table = await open_table(site.api)
        replicated = {key: redis.dump(key) for key in redis.keys(f"*{table.id}*")}
        async with watching_slowly(site, Backend(), table_id=table.id, after_version=0) as watcher:
            await watcher.first()
            await table.play(MOVES[0])
            with site.server.tables._subscriptions.join(table.id) as subscription:
                await subscription.poll()  # after which it must read the version from the log

                redis.delete(*redis.keys(f"*{table.id}*"))
                for key, value in replicated.items():
                    redis.restore(key, 0, value)
                update = asyncio.create_task(watcher.next())

                async def has_noticed():
                    return subscription.table.moment.version == 1

                await eventually(has_noticed, "the replica to notice the loss")
            await table.play("I a1 a2 a3 a4")
            assert (await update).move.notation == "I a1 a2 a3 a4"


async def test_a_player_watching_the_lobby_gets_their_seat_or_is_shown_out(site):
    table = await open_table(site.api, seats=seated("ann"))
    bob, eve = table.at(await site.player("bob")), table.at(await site.player("eve"))
    streams = [player.watch_table() for player in (bob, eve)]
    assert [(await stream.next()).table.viewer_seat for stream in streams] == [0, 0]

    await bob.join_table()
    assert (await streams[0].next()).table.viewer_seat == 2
    with refused("PERMISSION_DENIED", "NOT_YOUR_TABLE"):
        await streams[1].next()


async def test_with_every_notification_dropped_watchers_still_get_every_version(
    empty_redis, monkeypatch
):
    monkeypatch.setattr(Subscriber, "listen", lambda *_: None)
    async with (
        open_site(redis_url=empty_redis.url) as one,
        open_site(redis_url=empty_redis.url) as other,
    ):
        table = await open_table(one.api)
        stream = await table.at(other.api).watch_table(after_version=1).opened()
        await table.play(*MOVES)
        assert versions_of(await stream.rest()) == list(range(2, LAST + 1))


async def test_notifications_alone_carry_moves_between_replicas(empty_redis, monkeypatch):
    monkeypatch.setattr("rulekeeper.tables.watch.subscriptions.POLL_SECONDS", 9999)
    async with (
        open_site(redis_url=empty_redis.url) as one,
        open_site(redis_url=empty_redis.url) as other,
    ):
        table = await open_table(one.api)
        stream = await table.at(other.api).watch_table(after_version=1).opened()
        for number, move in enumerate(MOVES):
            await table.at((one if number % 3 else other).api).play(move)
            assert (await stream.next()).move.notation == move


async def test_watchers_share_their_connections_and_leave_no_subscription(own_redis):
    async def channels(count):
        return len(own_redis.client.pubsub_channels("*:table:*")) == count

    async with open_site(redis_url=own_redis.url) as site:
        tables = [await open_table(site.api) for _ in range(20)]
        streams = [await table.watch_table().opened() for table in tables * 5]
        await eventually(lambda: channels(20), "a subscription for each table")
        assert len(own_redis.client.client_list()) == 4  # pipeline, monitor, subscriber, test

        for stream in streams:
            stream.call.cancel()
        await eventually(lambda: channels(0), "the subscriptions to go")


async def test_a_stalled_watcher_has_nothing_queued_and_misses_nothing(site):
    table = await open_table(site.api)
    async with watching_slowly(site, Backend(), table_id=table.id, after_version=1) as sink:
        await table.play(*MOVES)
        site.server.tables._subscriptions._versions.clear()  # as other tables' versions would
        seen = [await sink.first(), *[await sink.next() for _ in MOVES[1:]]]
    assert versions_of(seen) == list(range(2, LAST + 1))


async def test_server_sent_events_have_ids_heartbeats_and_errors(site, monkeypatch):
    monkeypatch.setattr(responses, "HEARTBEAT_SECONDS", 0.05)
    table = await open_table(site.api)
    first = await table.now()
    await table.play(MOVES[0])
    path = f"/v1/tables/{table.id}:watch?afterVersion=0"

    for last_event_id in ("1", first.etag):
        headers = {"authorization": f"Bearer {table.tokens[1]}", "last-event-id": last_event_id}
        async with site.http.stream("GET", path, headers=headers) as response:
            assert response.headers["content-type"] == "text/event-stream"
            events = server_sent_events(response)
            update = await anext(event async for event in events if "data" in event)
            assert (update["id"], update["data"]["table"]["version"]) == (
                (await table.now()).etag,
                2,
            )
            assert await anext(events) == {"comment": "heartbeat"}

            table.tokens[1] = (await table.issue_seat_token(seat=1)).seat_token.token
            [last] = [event async for event in events if "data" in event]
            assert (last["event"], last["data"]["error"]["status"]) == ("error", "UNAUTHENTICATED")

    assert (await site.http.get("/v1/tables/nothing:watch")).status_code == 404


async def test_one_stream_carries_many_tables_and_keeps_each_ones_moves_in_order(site):
    tables = [await open_table(site.api) for _ in range(5)]
    stream = site.api.play_table()
    for table in tables:
        for seat in (1, 2):
            await stream.send(
                tag=f"seat {seat}",
                subscribe={"table_id": table.id, "seat": seat, "after_version": 1},
            )
    for move in MOVES:
        for table in tables:
            await stream.send(tag=move, play={"table_id": table.id, "move": {"notation": move}})
    await stream.call.done_writing()
    replies = await stream.rest()

    for table in tables:
        own = [reply for reply in replies if reply.table_id == table.id]
        accepted = {
            reply.tag: reply.accepted.version for reply in own if reply.HasField("accepted")
        }
        assert accepted == {move: number + 2 for number, move in enumerate(MOVES)}
        for seat in (1, 2):
            updates = [reply.update for reply in own if reply.tag == f"seat {seat}"]
            assert versions_of(updates) == list(range(2, LAST + 1))
            assert {update.table.viewer_seat for update in updates} == {seat}


async def test_a_stream_whose_outbox_keeps_filling_misses_and_repeats_nothing(site, monkeypatch):
    monkeypatch.setattr("rulekeeper.api.servicers.outbox._FULL_MESSAGE_BYTES", 1)
    table = await open_table(site.api)
    stream = site.api.play_table()
    for seat in (0, 1, 2):
        await stream.send(tag=str(seat), subscribe={"table_id": table.id, "seat": seat})
        assert (await stream.next()).update.snapshot
    await table.play(*MOVES)
    await stream.call.done_writing()
    replies = await stream.rest()

    for seat in (0, 1, 2):
        updates = [reply.update for reply in replies if reply.tag == str(seat)]
        assert updates == await table.watch_table(seat=seat, after_version=1).rest()


async def test_a_revoked_token_hears_no_more_on_a_stream(site):
    table = await open_table(site.api)
    stream = site.api.holding(table.tokens[2]).play_table()
    await stream.send(subscribe={"table_id": table.id})
    assert (await stream.next()).update.snapshot
    await table.issue_seat_token(seat=2)
    await table.play(MOVES[0])
    await stream.call.done_writing()

    assert [Refused(reply.error).reason for reply in await stream.rest()] == ["BAD_CREDENTIAL"]


async def test_a_view_that_cannot_be_built_fails_its_watcher_and_not_the_move(site, monkeypatch):
    table = await open_table(site.api)
    stream = site.api.play_table()
    await stream.send(tag="watch", subscribe={"table_id": table.id})
    await stream.next()
    monkeypatch.setattr("rulekeeper.tables.views.updates.UpdateEncoder.update", lambda *_: 1 / 0)

    assert (await table.play(MOVES[0])).table.version == 2
    assert Refused((await stream.next()).error).reason == "INTERNAL"


async def test_a_refusal_does_not_end_the_stream_and_unsubscribing_stops_updates(site):
    table = await open_table(site.api)
    stream = site.api.play_table()
    for instruction, reason in [
        ({}, "MISSING_FIELD"),
        ({"subscribe": {"table_id": "nothing"}}, "UNKNOWN_TABLE"),
        ({"play": {"table_id": table.id, "move": {"notation": "swap"}}}, "SWAP_NOT_ALLOWED"),
    ]:
        await stream.send(tag="bad", **instruction)
        reply = await stream.next()
        assert (reply.tag, Refused(reply.error).reason) == ("bad", reason)

    await stream.send(subscribe={"table_id": table.id})
    assert (await stream.next()).update.snapshot
    await stream.send(unsubscribe={"table_id": table.id})
    await stream.send(play={"table_id": table.id, "move": {"notation": MOVES[0]}})
    await stream.call.done_writing()
    assert [reply.WhichOneof("outcome") for reply in await stream.rest()] == ["accepted"]


async def test_many_instructions_share_a_message_and_so_do_their_replies(site):
    table = await open_table(site.api)
    await table.play(*MOVES)
    stream = site.api.play_table()
    tries = [
        {"tag": str(n), "play": {"table_id": table.id, "move": {"notation": "swap"}}}
        for n in range(600)
    ]
    replay = {"subscribe": {"table_id": table.id, "after_version": 0}}
    await stream.call.write(PlayTableRequest(instructions=[replay, *tries]))
    await stream.call.done_writing()

    messages = [message async for message in stream.call]
    replies = [reply for message in messages for reply in message.replies]
    assert [reply.tag for reply in replies if reply.tag] == [each["tag"] for each in tries]
    assert versions_of(reply.update for reply in replies if not reply.tag) == list(
        range(1, LAST + 1)
    )
    assert len(messages) < len(replies)
