"""The soak's checks pass the evidence of a real game, and catch each fault planted in it."""

import asyncio
import time
from contextlib import AsyncExitStack
from copy import deepcopy
from dataclasses import replace

import pytest

from harness.redis_servers import RedisServer
from rulekeeper_client import AsyncClient
from rulekeeper_client import messages as m
from soak import checks
from soak.audit import audit
from soak.backups import restore_and_audit, take_backup
from soak.deployment import start_replica
from soak.evidence import Acknowledgement, Evidence, Listing, Observation, Span, TableHistory
from soak.feed import following_the_feed
from soak.load import CALL_TIMEOUT, PLAYERS, LoadGenerator
from soak.run import open_transports
from soak.stores import Stores
from tests.support.replicas import API_KEY

pytestmark = pytest.mark.integration

DURING, AFTER = Span(10, 11), Span(12, 13)
"""Times during and after the only failover."""


def now():
    return Span(time.time(), time.time())


async def play_one_game(server, stores, folder):
    """It is played and watched over every transport.

    Its fourth move is taken back, and then a backup is taken.
    """
    evidence = Evidence(
        failovers=[DURING], megabytes=[60, 70, 80, 81, 80, 82], archived_under_load=1
    )
    client = AsyncClient(server.grpc, token=API_KEY, timeout=CALL_TIMEOUT)
    async with client, AsyncExitStack() as stack:
        transports = await open_transports([client], server.http, stack)
        await stack.enter_async_context(following_the_feed(client, evidence))
        load = LoadGenerator([client], transports, evidence, resignation_share=0, undo_share=0)
        history = await load.open_for_two("lits")
        for [transport] in [*transports.values(), transports["REST"]]:
            move = (await client.suggest_table_move(history.id, bot="random")).move
            etag = await transport.play(history.id, move, "")
            history.acknowledgements.append(Acknowledgement(etag, move.seat, move.notation, now()))
        await client.request_undo(history.id, seat=move.seat)
        undone = (await client.answer_undo(history.id, seat=3 - move.seat, consent=True)).table
        history.undo_steps.append(Acknowledgement(undone.etag, 3 - move.seat, "", now()))
        assert history.id in stores.live_traces([history.id])
        backup = await take_backup(stores, folder / "backup" / "backup.gz")
        evidence.backups.append(backup)
        await load.play_to_end(history)
        await audit(client, stores, evidence)
    backup.restored = await restore_and_audit(backup.file, stores, evidence)
    return evidence


@pytest.fixture(scope="module")
def played(tmp_path_factory, shared_postgres):
    folder = tmp_path_factory.mktemp("soak")
    with RedisServer(folder / "redis") as redis:
        stores = Stores(redis.url, lambda: [redis], shared_postgres, shared_postgres.new_database())
        with start_replica(folder, stores) as server:
            return asyncio.run(play_one_game(server, stores, folder))


@pytest.fixture
def evidence(played):
    return deepcopy(played)


@pytest.fixture
def history(evidence):
    return evidence.tables[0]


@pytest.fixture
def backup(evidence):
    return evidence.backups[0]


def breaches(evidence):
    return "\n".join(line for check in checks.CHECKS.values() for line in check(evidence))


def test_a_sound_run_passes(evidence, history):
    assert len(history.acknowledgements) - 1 == history.outcome.export.table.move_count > 5
    assert len(history.watchers) == 3
    assert breaches(evidence) == ""


def test_a_lost_move_is_caught(evidence, history):
    history.acknowledgements.append(replace(history.acknowledgements[2], etag="lost"))
    assert "lost the acknowledged move" in breaches(evidence)


@pytest.mark.parametrize(
    ("tamper", "breach"),
    [
        (lambda etags: etags[:-1], "missed its last"),
        (lambda etags: etags * 2, "twice"),
        (lambda etags: ["lost", *etags], "that was lost"),
    ],
)
def test_a_wrong_feed_is_caught(evidence, history, tamper, breach):
    evidence.changes[history.id] = tamper(evidence.changes[history.id])
    assert breach in breaches(evidence)


def test_a_lost_table_is_caught(evidence):
    evidence.tables.append(TableHistory("late", time.time()))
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
    history.undo_steps.append(Acknowledgement("lost", 1, "", now()))
    assert "lost an acknowledged step of an undo" in breaches(evidence)


def test_a_hole_in_a_log_is_caught(evidence, history):
    del history.outcome.log[3]
    assert "has a log that is not versions 1 to" in breaches(evidence)
    assert "exports other moves" in breaches(evidence)


def test_a_log_that_ends_elsewhere_than_its_table_is_caught(evidence, history):
    del history.outcome.log[-1]
    assert "does not end at the table's etag" in breaches(evidence)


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
    name = miscount(evidence, field, value)
    assert f"{name} has {breach}" in breaches(evidence)


def miscount(evidence, field, value):
    """Change the profile of the player in the first seat, and return that player."""
    name = evidence.tables[0].outcome.export.table.seats[0].player_id
    profile = evidence.profiles[PLAYERS.index(name)].to_pb()
    setattr(profile, field, value)
    evidence.profiles[PLAYERS.index(name)] = m.Reputation.from_pb(profile)
    return name


def test_a_table_that_stays_in_the_live_store_is_caught(evidence):
    evidence.live_traces = {"stuck": "due:idle"}
    assert breaches(evidence) == "stuck is still in the live store, in due:idle"


def test_a_table_is_traced_in_the_names_members_and_fields_of_live_keys(
    empty_redis, shared_postgres
):
    redis = empty_redis.client
    redis.hset("rulekeeper:{1}:table:named", "record", "")
    redis.zadd("rulekeeper:{2}:due:idle", {"00012member": 0})
    redis.hset("rulekeeper:{3}:marks", "field:0a", "")
    redis.hset("rulekeeper:{4}:archive:table:kept", "record", "")
    table_ids = ["named", "member", "field", "kept", "absent"]
    stores = Stores(empty_redis.url, lambda: [empty_redis])
    assert stores.live_traces(table_ids).keys() == {"named", "member", "field"}
    assert "kept" in replace(stores, postgres=shared_postgres).live_traces(table_ids)


def test_a_run_in_which_no_table_moved_fails(evidence):
    evidence.archived_under_load = 0
    assert breaches(evidence) == "no table left the live store while the faults went on"


@pytest.mark.parametrize(
    ("tamper", "breach"),
    [
        (lambda listed: [], "0 times"),
        (lambda listed: listed * 2, "2 times"),
        (lambda listed: [*listed, "stray"], "stray, which nobody created"),
    ],
)
def test_a_wrong_listing_is_caught(evidence, tamper, breach):
    [listing] = evidence.listings
    listing.table_ids[:] = tamper(listing.table_ids)
    assert breaches(evidence).endswith(breach)


def test_a_listing_may_lack_a_table_that_was_created_after_it_began(evidence, history):
    evidence.listings.append(Listing(history.created - 1, []))
    assert breaches(evidence) == ""


@pytest.mark.parametrize(
    ("tamper", "breach"),
    [
        (lambda row: [], "has 0 rows"),
        (lambda row: [row, row], "has 2 rows"),
        (lambda row: [row, row | {"id": "stray"}], "stray has a row, and is no ended table"),
    ],
)
def test_a_missing_or_extra_row_is_caught(evidence, tamper, breach):
    evidence.game_rows = tamper(*evidence.game_rows)
    assert breaches(evidence).endswith(breach)


def test_a_wrong_value_in_any_column_is_caught(evidence):
    [row] = evidence.game_rows
    for column in row.keys() - {"id"}:
        evidence.game_rows = [row | {column: "2001-01-01T00:00:00+00:00"}]
        assert f"has the {column} 2001" in breaches(evidence)


def move_at(history, *waits):
    """Give the game's last moves these times."""
    for number, wait in enumerate(waits, 1):
        history.acknowledgements[-number] = replace(history.acknowledgements[-number], wait=wait)


def test_an_outage_that_stops_play_is_caught(evidence, history):
    start = time.time()
    evidence.outages = [Span(start, start + 5)]
    move_at(history, Span(start - 1, start + 1), Span(start + 4, start + 6))
    assert breaches(evidence) == "no move was acknowledged in outage 1 of PostgreSQL"
    move_at(history, Span(start + 1, start + 2))
    assert breaches(evidence) == ""


def test_a_long_pause_in_an_outage_is_caught(evidence, history):
    start = time.time()
    evidence.outages = [Span(start, start + 12)]
    move_at(history, Span(start, start + 1))
    assert breaches(evidence) == "nobody moved for 11.0 s while PostgreSQL was down"
    move_at(history, Span(start + 5, start + 6), Span(start + 2, start + 13))
    assert breaches(evidence) == "a move waited 11.0 s while PostgreSQL was down"


def test_a_backup_need_not_have_what_was_acknowledged_after_it_began(evidence, history, backup):
    assert backup.restored.tables[0].outcome.export.table.move_count == 3
    assert history.outcome.export.table.move_count > 3
    assert breaches(evidence) == ""


def test_a_backup_that_lacks_a_move_is_caught(evidence, history, backup):
    backup.taken = now()
    assert f"backup 1: {history.id} lost the acknowledged move" in breaches(evidence)


def test_a_backup_that_lacks_an_undo_is_caught(evidence, history, backup):
    del backup.restored.tables[0].outcome.log[6]
    assert f"backup 1: {history.id} lost an acknowledged step of an undo" in breaches(evidence)
    assert f"backup 1: {history.id} has a log that is not versions" in breaches(evidence)


def test_a_backup_that_lacks_a_table_is_caught(evidence, history, backup):
    backup.restored = Evidence()
    assert breaches(evidence) == f"backup 1: {history.id} is gone"


def test_a_game_that_is_counted_twice_after_a_restore_is_caught(evidence, backup):
    name = miscount(backup.restored, "games", 2)
    assert f"backup 1: {name} has 2 games, and should have 1" in breaches(evidence)


@pytest.mark.parametrize(
    ("fault", "breach"),
    [
        ({"errors": ["the restore failed"]}, "the restore failed"),
        ({"live_traces": {"stuck": "due:work"}}, "still in the live store, in due:work"),
        ({"game_rows": []}, "has 0 rows"),
        ({"listings": [Listing(1, [])]}, "0 times"),
    ],
)
def test_restored_stores_are_audited_too(evidence, backup, fault, breach):
    backup.restored = replace(backup.restored, **fault)
    assert breaches(evidence).startswith("backup 1: ")
    assert breaches(evidence).endswith(breach)


def test_a_backup_that_was_not_restored_is_caught(evidence, backup):
    backup.restored = None
    assert breaches(evidence) == "backup 1: it was not restored"


def test_a_backup_may_fail_only_in_a_fault_and_must_leave_no_file(evidence, backup):
    backup.failure, backup.files_left = "exit 1", []
    assert breaches(evidence) == "backup 1: it failed outside any fault, with exit 1"
    evidence.faults = [Span(backup.taken.end - 0.01, backup.taken.end + 5)]
    assert breaches(evidence) == ""
    backup.files_left = ["a.partial"]
    assert breaches(evidence) == "backup 1: it failed, and left ['a.partial']"


def test_a_backup_may_not_crash_even_in_a_fault(evidence, backup):
    backup.failure, backup.files_left, evidence.faults = "exit 1: Traceback", [], [backup.taken]
    assert breaches(evidence) == "backup 1: it crashed, with exit 1: Traceback"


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
