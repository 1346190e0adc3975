"""What one caller's heavy calls may cost the others."""

import asyncio
import threading

import pytest

from rulekeeper.api.limits import rate_limits
from rulekeeper.api.limits.allowances import Allowances
from rulekeeper.api.limits.heavy_work import HeavyWork
from rulekeeper.api.limits.rate_limits import RateLimit, RateLimiter
from rulekeeper.api.methods import Priority
from rulekeeper.api.servicers import move_pages
from rulekeeper.api.servicers.tables import history
from rulekeeper.auth.callers import Backend, Player
from rulekeeper.engine.refusals import Refusal
from rulekeeper.v1.game_pb2 import PICTURE_FORMAT_TEXT
from tests.support.client import Refused, refused
from tests.support.site import open_site
from tests.support.sockets import play_socket
from tests.support.tables import MOVES, open_table, seated

ANN, BOB = Player("a", "ann", 0), Player("b", "bob", 0)
NEW_WORK = Priority.NEW_WORK


def limiter(now=lambda: 0):
    return RateLimiter(RateLimit(1000, 1), RateLimit(1000, 1), 100, now)


@pytest.fixture
def drawn(monkeypatch):
    """The thread of each drawing."""
    threads, draw = [], history.picture_of

    def noting(*arguments):
        threads.append(threading.current_thread())
        return draw(*arguments)

    monkeypatch.setattr(history, "picture_of", noting)
    return threads


def test_a_token_may_use_a_second_at_once_and_then_a_tenth_of_the_time():
    now = [0.0]
    limits = limiter(lambda: now[0])
    for caller in (ANN, Backend("key")):
        limits.charge_cpu_time(caller, 0.99)
        limits.check_cpu_time(caller)
        limits.charge_cpu_time(caller, 0.31)
    with pytest.raises(Refusal, match="TOO_MUCH_WORK") as caught:
        limits.check_cpu_time(Player("another token", "ann", 0))
    assert caught.value.retry_seconds == pytest.approx(3)
    limits.check_cpu_time(BOB)
    limits.check_cpu_time(Backend("key"))
    now[0] += 3.01
    limits.check_cpu_time(ANN)


def test_moves_go_on_well_past_the_limit_but_not_for_ever():
    limits = limiter()
    limits.charge_cpu_time(ANN, 3.9)
    limits.check_cpu_time(ANN, is_move=True)
    limits.charge_cpu_time(ANN, 0.2)
    with pytest.raises(Refusal, match="TOO_MUCH_WORK"):
        limits.check_cpu_time(ANN, is_move=True)


async def test_a_link_that_a_class_shares_has_more_time_than_a_seat(embedded_site, monkeypatch):
    made = []
    monkeypatch.setattr(RateLimiter, "check_cpu_time", lambda *given, **_: made.append(given))
    table = await open_table(embedded_site.api, game="injawara", players=99)
    await table.seat(1).now()
    await table.at(table.api.holding((await table.issue_spectator_token()).token)).now()
    monkeypatch.undo()
    (limits, seat), (_, link) = (each for each in made if not isinstance(each[1], Backend))
    for caller in (seat, link):
        limits.charge_cpu_time(caller, 4)
    limits.check_cpu_time(link)
    with pytest.raises(Refusal, match="TOO_MUCH_WORK"):
        limits.check_cpu_time(seat)


async def test_a_replay_waits_for_its_tokens_time_and_a_watcher_near_the_end_does_not(
    embedded_site, monkeypatch
):
    table, has_time = await open_table(embedded_site.api), asyncio.Event()
    await table.play(*MOVES[:12])
    monkeypatch.setattr(RateLimiter, "wait_for_cpu_time", lambda *_: has_time.wait())
    replayed = asyncio.ensure_future(table.seat(1).watch_table(after_version=0).next())
    assert len(await table.seat(1).watch_table(after_version=8).take(5)) == 5
    assert not replayed.done()
    has_time.set()
    assert (await replayed).table.version == 1


async def test_instructions_that_get_no_reply_are_paced_too(tmp_path, monkeypatch):
    waits = []
    reserve = Allowances.reserve
    monkeypatch.setattr(Allowances, "reserve", lambda *given: waits.append(reserve(*given)))
    async with open_site(data_dir=tmp_path, token_rate_limit=1) as site:
        table = await open_table(site.api)
        stream = site.api.holding(table.tokens[1]).play_table()
        for _ in range(100):
            await stream.send(unsubscribe={"table_id": table.id})
        await stream.call.done_writing()
        await stream.rest()
    assert (len(waits), waits[0], waits[-1] > 0) == (100, 0, True)


async def test_a_token_that_has_used_its_time_may_still_move(tmp_path, monkeypatch):
    monkeypatch.setattr(rate_limits, "MOVE_OVERDRAFT_SECONDS", 1e6)  # the limit here is tiny
    async with open_site(data_dir=tmp_path, token_cpu_limit=1) as site:
        table = await open_table(site.api)
        with refused("RESOURCE_EXHAUSTED", "TOO_MUCH_WORK"):
            for _ in range(100):
                await table.seat(1).list_table_moves(include_typed=True)

        headers = {"authorization": f"Bearer {table.tokens[1]}"}
        reply = await site.http.get(f"/v1/tables/{table.id}", headers=headers)
        assert (reply.status_code, int(reply.headers["retry-after"]) > 0) == (429, True)
        assert reply.json()["error"]["details"][2]["retryDelay"].endswith("s")
        async with play_socket(site.server.http, table.tokens[1]) as socket:
            await socket.send(subscribe={"table_id": table.id, "after_version": 0})
            assert Refused((await socket.next()).error).reason == "TOO_MUCH_WORK"

        with refused("RESOURCE_EXHAUSTED", "TOO_MUCH_WORK"):
            await table.seat(1).play(MOVES[0], validate_only=True)
        assert (await table.seat(1).play(MOVES[0])).table.version == 2
        assert (await table.seat(2).now()).version == 2


async def test_time_on_the_event_loop_is_charged_too(tmp_path):
    async with open_site(data_dir=tmp_path, token_cpu_limit=1) as site:
        table = await open_table(site.api, game="injawara", players=99)
        with refused("RESOURCE_EXHAUSTED", "TOO_MUCH_WORK"):
            for _ in range(1000):
                await table.seat(1).now()


async def test_a_caller_with_many_heavy_jobs_runs_one_at_a_time_and_holds_nobody_up():
    work, started, may_end = HeavyWork(limiter()), [], threading.Event()
    greedy = [
        asyncio.create_task(work.run(ANN, NEW_WORK, lambda: started.append(1) or may_end.wait()))
        for _ in range(5)
    ]
    await asyncio.sleep(0)
    assert await work.run(BOB, NEW_WORK, lambda: "served") == "served"
    greedy[0].cancel()  # hanging up frees no thread, so it must not let the next job start
    assert await work.run(BOB, NEW_WORK, lambda: "served") == "served"
    assert await work.run(ANN, Priority.RUNNING_GAME, lambda: "served") == "served"
    assert len(started) <= 1
    may_end.set()
    assert await asyncio.gather(*greedy[1:]) == [True] * 4
    work.close()


async def test_a_burst_of_jobs_stops_once_the_first_have_used_the_tokens_time():
    limits = limiter()
    work = HeavyWork(limits)
    jobs = [work.run(ANN, NEW_WORK, lambda: limits.charge_cpu_time(ANN, 0.6)) for _ in range(4)]
    outcomes = await asyncio.gather(*jobs, return_exceptions=True)
    assert [isinstance(outcome, Refusal) for outcome in outcomes] == [False, False, True, True]
    work.close()


async def test_a_move_lands_while_typed_moves_are_being_listed(embedded_site, monkeypatch):
    listing, may_end = threading.Event(), threading.Event()
    monkeypatch.setattr(move_pages, "write_typed", lambda *_: listing.set() or may_end.wait(60))
    table = await open_table(embedded_site.api)
    listed = asyncio.ensure_future(table.seat(1).list_table_moves(include_typed=True))
    await asyncio.to_thread(listing.wait)
    await table.play(MOVES[0])
    assert not listed.done()
    may_end.set()
    assert (await listed).version == 1


async def test_a_versions_picture_is_drawn_once_and_off_the_event_loop(embedded_site, drawn):
    table = await open_table(embedded_site.api, game="tenpenny")
    viewers = [table.api.holding((await table.issue_spectator_token()).token) for _ in range(10)]
    first, *rest = await asyncio.gather(*(table.at(each).render_table() for each in viewers))
    await table.play_any(1)
    rest.append(await table.render_table(version=1))
    by_rest = await embedded_site.http.get(f"/v1/tables/{table.id}:render?version=1")

    assert rest == [first] * 10
    assert by_rest.json()["content"] == first.content
    assert len(drawn) == 1
    assert drawn != [threading.current_thread()]


async def test_no_picture_is_served_to_another_seat_version_format_or_language(embedded_site):
    table = await open_table(embedded_site.api, game="tenpenny", seats=seated("ann", "bob"))
    shown = [
        await table.seat(1).render_table(),
        await table.seat(2).render_table(),
        await table.render_table(),
        await table.render_table(format=PICTURE_FORMAT_TEXT),
        await table.at(table.api.speaking("ja")).render_table(),
    ]
    await table.play_any(1)
    shown.append(await table.render_table())
    assert len({picture.content for picture in shown}) == len(shown)


async def test_an_erased_name_leaves_pictures_that_were_already_drawn(embedded_site):
    table = await open_table(embedded_site.api, seats=seated("annabel", "bob"))
    assert "annabel" in (await table.render_table(version=1)).content
    await embedded_site.api.erase_player(player_id="annabel")
    assert "annabel" not in (await table.render_table(version=1)).content
