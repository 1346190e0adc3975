"""The soak's checks pass the evidence of a real game, and catch each fault planted in it."""

import asyncio
from contextlib import AsyncExitStack
from copy import deepcopy
from dataclasses import replace

import pytest

from rulekeeper_client import AsyncClient
from rulekeeper_client import messages as m
from soak import checks
from soak.audit import read_outcome, read_reputations
from soak.evidence import Acknowledgement, Evidence, Observation, Span, TableHistory
from soak.load import PLAYERS, LoadGenerator
from soak.run import open_transports
from tests.support.replicas import API_KEY

DURING, AFTER = Span(10, 11), Span(12, 13)
"""Times during and after the only failover."""


async def play_one_game(server):
    """It is played and watched over every transport, and its fourth move is taken back."""
    evidence = Evidence(failovers=[DURING], megabytes=[60, 70, 80, 81, 80, 82])
    async with AsyncClient(server.grpc, token=API_KEY) as client, AsyncExitStack() as stack:
        seats = [m.SeatAssignment(player_id=name) for name in PLAYERS[:2]]
        table = (await client.create_table(game="lits", seats=seats)).table
        history = TableHistory(table.id)
        evidence.tables.append(history)
        transports = await open_transports([client], server.http, stack)
        for [transport] in [*transports.values(), transports["REST"]]:
            move = (await client.suggest_table_move(table.id, bot="random")).move
            etag = await transport.play(table.id, move, "")
            history.acknowledgements.append(Acknowledgement(etag, move.seat, move.notation))
        await client.request_undo(table.id, seat=move.seat)
        undone = (await client.answer_undo(table.id, seat=3 - move.seat, consent=True)).table
        history.undo_steps.append(Acknowledgement(undone.etag, 3 - move.seat, ""))
        await LoadGenerator(
            [client], transports, evidence, resignation_share=0, undo_share=0
        ).play_to_end(history)
        history.outcome = await read_outcome(client, table.id)
        await read_reputations(client, evidence)
    return evidence


@pytest.fixture(scope="module")
def played(redis_server):
    return asyncio.run(play_one_game(redis_server))


@pytest.fixture
def evidence(played):
    return deepcopy(played)


@pytest.fixture
def history(evidence):
    return evidence.tables[0]


def breaches(evidence):
    return "\n".join(line for check in checks.CHECKS.values() for line in check(evidence))


def test_a_sound_run_passes(evidence, history):
    assert len(history.acknowledgements) - 1 == history.outcome.export.table.move_count > 5
    assert len(history.watchers) == 3
    assert breaches(evidence) == ""


def test_a_lost_move_is_caught(evidence, history):
    history.acknowledgements.append(replace(history.acknowledgements[2], etag="lost"))
    assert "lost the acknowledged move" in breaches(evidence)


def test_a_lost_table_is_caught(evidence):
    evidence.tables.append(TableHistory("late"))
    assert breaches(evidence) == "late is gone"


def test_a_move_that_was_played_again_unasked_is_caught(evidence, history):
    del history.acknowledgements[2]
    assert "version 4 was acknowledged 0 times" in breaches(evidence)


def test_two_moves_acknowledged_as_one_version_are_caught(evidence, history):
    history.acknowledgements.append(history.acknowledgements[2])
    assert "version 4 was acknowledged 2 times" in breaches(evidence)


def test_a_move_logged_as_another_is_caught(evidence, history):
    history.acknowledgements[2] = replace(history.acknowledgements[2], notation="another")
    assert "'another')" in breaches(evidence)


def test_a_move_that_was_taken_back_is_still_checked(evidence, history):
    history.acknowledgements[3] = replace(history.acknowledgements[3], notation="another")
    assert "'another')" in breaches(evidence)


def test_an_undo_that_nobody_asked_for_is_caught(evidence, history):
    history.undo_steps.clear()
    assert "version 7 took moves back unasked" in breaches(evidence)


def test_a_lost_undo_is_caught(evidence, history):
    history.undo_steps.append(Acknowledgement("lost", 1, ""))
    assert "lost an acknowledged step of an undo" in breaches(evidence)


def test_a_hole_in_a_log_is_caught(evidence, history):
    del history.outcome.log[3]
    assert "has a log that is not versions 1 to" in breaches(evidence)
    assert "exports other moves" in breaches(evidence)


def test_a_state_that_the_log_does_not_lead_to_is_caught(evidence, history):
    history.outcome = replace(history.outcome, replayed=history.outcome.export.initial_state)
    assert "does not replay" in breaches(evidence)


@pytest.mark.parametrize(
    ("tamper", "breach"),
    [
        (lambda seen: seen[1:], "saw version 2 after 0"),
        (lambda seen: seen[:2] + seen[3:], "saw version 4 after 2"),
        (lambda seen: seen[:3] + seen[2:], "saw version 3 after 3"),
        (lambda seen: [seen[0], seen[2], seen[1], *seen[3:]], "saw version 2 after 3"),
        (lambda seen: seen[:3], "stopped at version 3"),
        (lambda seen: [], "stopped at version 0"),
        (lambda seen: [seen[0], replace(seen[-1], is_snapshot=True)], "which was not lost"),
    ],
)
def test_a_watcher_who_was_let_down_is_caught(evidence, history, tamper, breach):
    history.watchers["PlayTable"] = tamper(history.watchers["PlayTable"])
    assert breach in breaches(evidence)


def test_a_watcher_may_see_a_version_that_a_failover_loses_if_a_snapshot_follows(evidence, history):
    seen = history.watchers["PlayTable"]
    seen[2] = Observation(3, "lost", False, DURING)
    assert "was not told that version 3 was lost" in breaches(evidence)
    seen[3] = replace(seen[3], is_snapshot=True)
    assert breaches(evidence) == ""
    seen[2] = replace(seen[2], stored=AFTER)
    assert "saw a version 3 that is not in the log" in breaches(evidence)


@pytest.mark.parametrize(
    ("field", "value", "breach"),
    [
        ("games", 0, "0 games, and should have 1"),
        ("games", 2, "2 games, and should have 1"),
        ("finished_percent", 0, "0 finished games"),
        ("late_percent", 100, "1 late games"),
        ("people_played_with", 2, "2 people played with"),
        ("thumbs_up", 2, "2 thumbs up"),
        ("thumbs_down", 2, "2 thumbs down"),
    ],
)
def test_a_miscounted_profile_is_caught(evidence, field, value, breach):
    profile = evidence.profiles[0].to_pb()
    setattr(profile, field, value)
    evidence.profiles[0] = m.Reputation.from_pb(profile)
    assert f"{PLAYERS[0]} has {breach}" in breaches(evidence)


def test_a_long_pause_is_caught_only_in_a_mild_fault(evidence):
    evidence.mild_faults, evidence.pauses = [DURING], [Span(10, 20), Span(12, 40)]
    assert breaches(evidence) == ""
    evidence.pauses.append(Span(10.5, 21))
    assert breaches(evidence) == "a move waited 10.5 s"


def test_a_leak_is_caught(evidence):
    evidence.megabytes = [60, 70, 80, 80, 90, 90]
    assert breaches(evidence) == "a replica grew from 80.0 MB to 90.0 MB"
    evidence.megabytes = [80] * 400 + [85] * 200
    assert breaches(evidence) == "a replica grew from 80.0 MB to 85.0 MB"


def test_a_run_with_an_error_or_with_no_play_fails():
    evidence = Evidence(megabytes=[80] * 3, errors=["a client got INTERNAL"])
    assert breaches(evidence) == "a client got INTERNAL\nno move was played"
