"""The guide "A turn-based site" and its example, against a real server."""

import asyncio
import re
import runpy
import shlex
import sqlite3
import sys
from contextlib import closing
from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import pytest

from harness.programs import ROOT, program
from harness.replicas import API_KEY
from rulekeeper_client import RefusedError
from rulekeeper_client import messages as m
from tests.clients.examples import run

EXAMPLE = ROOT / "examples/turn_based_site.py"
GUIDE = (ROOT / "docs/turn-based-site.md").read_text("utf-8")
DAY = timedelta(days=1).total_seconds()


def blocks(language):
    found = re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)
    assert found
    return found


def test_the_guide_quotes_the_example_word_for_word():
    source = EXAMPLE.read_text("utf-8")
    assert [block for block in blocks("python") if block not in source] == []
    assert len(source.splitlines()) < 150


@pytest.mark.usefixtures("replies_wait_for_reports")
async def test_the_guides_steps_print_what_they_promise_and_no_more(embedded_site, tmp_path):
    script = "".join(blocks("bash")).replace(
        ".venv/bin/python examples/turn_based_site.py", shlex.join([sys.executable, str(EXAMPLE)])
    )
    command = (program("bash"), "-euc", script + 'echo "$TABLE"')
    settings = {"SITE_SERVER": embedded_site.server.grpc, "SITE_API_KEY": API_KEY}

    output = await asyncio.to_thread(run, *command, folder=tmp_path, **settings)

    *printed, table_id = output.splitlines()
    assert printed == re.findall("# => (.*)", script.replace("$TABLE", table_id))


@pytest.fixture
async def example(embedded_site, tmp_path, monkeypatch):
    """Runs a function on a fresh start of the example, and returns the lines that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SITE_SERVER", str(embedded_site.server.grpc))
    monkeypatch.setenv("SITE_API_KEY", API_KEY)

    def start(steps, before_printing=lambda site, line: None):
        def record(line, **_):
            before_printing(site, line)
            lines.append(line.partition(". /games/")[0])

        lines = []
        site = SimpleNamespace(**runpy.run_path(str(EXAMPLE), {"print": record}))
        with site.backend, closing(site.database):
            steps(site)
        return lines

    return partial(asyncio.to_thread, start)


def notify(site):
    site.notify()


@pytest.fixture
async def table_id(example):
    """A game that has begun, in which ann has been told of her turn."""
    [table_id] = await example(lambda site: site.challenge("ann", "bob"))
    await example(lambda site: site.accept("bob", table_id))
    assert await example(notify) == ["To ann: Your turn, move 1"]
    return table_id


async def test_a_change_that_is_no_new_turn_sends_nothing(example, table_id):
    await example(lambda site: site.signed_in("ann").ask_for_time(table_id))
    assert await example(notify) == []


async def test_a_turn_that_came_round_while_the_site_was_down_is_told(example, table_id):
    await example(lambda site: site.play("ann", table_id, "L a1 b1 c1 a2"))
    await example(lambda site: site.play("bob", table_id, "I d1 e1 f1 g1"))
    assert await example(notify) == ["To ann: Your turn, move 3"]


async def test_a_crash_partway_through_a_page_misses_and_repeats_nothing(example, table_id):
    def fail_for_bob(site, line):
        if line.startswith("To bob"):
            raise ConnectionError

    await example(lambda site: site.resign("ann", table_id))
    with pytest.raises(ConnectionError):
        await example(notify, fail_for_bob)
    assert await example(notify) == ["To bob: You won"]


async def test_following_tells_each_turn_as_it_comes(example, table_id):
    def act_on(site, line):
        if line.startswith("To bob"):
            site.play("bob", table_id, "I d1 e1 f1 g1")
        else:
            site.backend.close()

    await example(lambda site: site.play("ann", table_id, "L a1 b1 c1 a2"))
    told = await example(lambda site: site.notify(follow=True), act_on)
    assert told == ["To bob: Your turn, move 2", "To ann: Your turn, move 3"]


async def test_an_expired_cursor_starts_again_and_repeats_nothing(embedded_site, example):
    await example(lambda site: site.challenge("ann", "bob"))
    assert await example(notify) == ["To bob: You have been challenged"]
    embedded_site.clock.jump(8 * DAY)
    await example(lambda site: site.challenge("ann", "cy"))
    assert await example(notify) == ["To cy: You have been challenged"]


async def test_a_players_table_with_the_sites_label_is_ignored(example):
    seats = [m.SeatAssignment(player_id="eve"), m.SeatAssignment(player_id="ann", invited=True)]
    forged = {"game": "lits", "seats": seats, "labels": {"site": "ladder"}}
    await example(lambda site: site.signed_in("eve").create_table(**forged))
    assert await example(notify) == []


async def test_a_declined_challenge_is_told_to_the_challenger(example):
    [table_id] = await example(lambda site: site.challenge("ann", "bob"))
    await example(lambda site: site.signed_in("bob").leave_table(table_id))
    assert "To ann: The table closed with no winner" in await example(notify)


async def test_a_rematch_is_told_and_accepted_as_a_challenge_is(example, table_id):
    await example(lambda site: site.resign("ann", table_id))
    await example(notify)
    [again] = await example(
        lambda site: site.print(site.backend.rematch(table_id, seat=1).table.id)
    )
    assert await example(notify) == ["To bob: You have been challenged"]
    await example(lambda site: site.accept("bob", again))
    assert await example(notify) == ["To bob: Your turn, move 1"]


async def test_signing_out_ends_a_users_token(example, table_id):
    def steps(site):
        ann = site.signed_in("ann")
        site.sign_out("ann")
        ann.get_table(table_id)

    with pytest.raises(RefusedError, match="BAD_CREDENTIAL"):
        await example(steps)


async def test_an_erased_user_is_told_nothing_and_leaves_no_row(example, table_id):
    await example(lambda site: site.erase("ann"))
    assert await example(notify) == ["To bob: You won"]
    with closing(sqlite3.connect("site.db")) as database:
        assert database.execute("SELECT user FROM told").fetchall() == [("bob",)]
