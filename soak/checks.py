"""The invariants of a run. Each check yields a line for each breach."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import pairwise
from statistics import median

from rulekeeper_client import messages as m
from soak.evidence import Backup, Evidence, Observation, Outcome, Row, Span, TableHistory

MAX_GROWTH = 0.05
MAX_GROWTH_WHILE_CACHES_FILL = 0.10
CACHES_FILL_SECONDS = 600
MAX_PAUSE_SECONDS = 10


def moves_are_logged_once(evidence: Evidence) -> Iterator[str]:
    for history in evidence.tables:
        if history.outcome:
            yield from _compare_moves(history, history.outcome)
            yield from _compare_undos(history, history.outcome)
        else:
            yield f"{history.id} is gone"


def _compare_moves(history: TableHistory, outcome: Outcome) -> Iterator[str]:
    yield from _find_acknowledged(history, outcome)
    # Players retry until they are answered, so each move of theirs has one acknowledgement.
    counts = Counter(ack.etag for ack in history.acknowledgements)
    for entry in (entry for entry in outcome.log if entry.move):
        seat, count = entry.table.seats[entry.move.seat - 1], counts[entry.table.etag]
        if is_person(seat) and count != 1:
            yield f"{history.id} version {entry.table.version} was acknowledged {count} times"


def _find_acknowledged(
    history: TableHistory, outcome: Outcome, before: float = math.inf
) -> Iterator[str]:
    """Look in a log for each move and each step of an undo that was acknowledged before a time."""
    moves = {entry.table.etag: entry.move for entry in outcome.log if entry.move}
    # A spectator's log conceals secret moves. The export has them, unless they were taken back.
    for entry, move in zip(_surviving_moves(outcome), outcome.export.moves, strict=False):
        moves[entry.table.etag] = move
    for ack in (ack for ack in history.acknowledgements if ack.wait.end < before):
        if not (logged := moves.get(ack.etag)):
            yield f"{history.id} lost the acknowledged move {ack.notation!r}"
        elif logged.seat != ack.seat or logged.notation not in (ack.notation, ""):
            yield f"{history.id} logged {logged} for {(ack.seat, ack.notation)}"

    kept = {entry.table.etag for entry in outcome.log}
    for step in history.undo_steps:
        if step.wait.end < before and step.etag not in kept:
            yield f"{history.id} lost an acknowledged step of an undo"


def _compare_undos(history: TableHistory, outcome: Outcome) -> Iterator[str]:
    asked = {step.etag for step in history.undo_steps}
    for table in undos(outcome):
        if table.etag not in asked:
            yield f"{history.id} version {table.version} took moves back unasked"


def undos(outcome: Outcome) -> list[m.Table]:
    """The versions that took moves back."""
    tables = (entry.table for entry in outcome.log)
    return [after for before, after in pairwise(tables) if after.move_count < before.move_count]


def _surviving_moves(outcome: Outcome) -> list[m.WatchTableResponse]:
    """The log's entries for the moves that were not taken back."""
    entries = []
    for entry in outcome.log:
        if entry.move:
            entries.append(entry)
        del entries[entry.table.move_count :]
    return entries


def is_person(seat: m.Seat) -> bool:
    """Whether a client makes the seat's moves, and not a bot or a stand-in."""
    return seat.state == m.SeatState.TAKEN and not seat.bot


def logs_replay(evidence: Evidence) -> Iterator[str]:
    for history in evidence.tables:
        if not (outcome := history.outcome):
            continue
        table = outcome.export.table
        if [entry.table.version for entry in outcome.log] != list(range(1, table.version + 1)):
            yield f"{history.id} has a log that is not versions 1 to {table.version}"
        if [entry.table.etag for entry in outcome.log[-1:]] != [table.etag]:
            yield f"{history.id} has a log that does not end at the table's etag"
        movers = [entry.move.seat for entry in _surviving_moves(outcome)]
        if movers != [move.seat for move in outcome.export.moves]:
            yield f"{history.id} exports other moves than its log has"
        if outcome.replayed != outcome.export.state:
            yield f"{history.id} does not replay to its state"


def watchers_saw_every_version(evidence: Evidence) -> Iterator[str]:
    for history in evidence.tables:
        if history.outcome:
            etags = [entry.table.etag for entry in history.outcome.log]
            for transport, observations in history.watchers.items():
                for breach in _follow(evidence, observations, etags):
                    yield f"{history.id}: the watcher by {transport} {breach}"


def _follow(evidence: Evidence, observations: list[Observation], etags: list[str]) -> Iterator[str]:
    kept = set(etags)
    version, holds_lost_version = 0, False
    for seen in observations:
        is_lost = seen.etag not in kept
        if is_lost and not evidence.is_in_failover(seen.stored):
            yield f"saw a version {seen.version} that is not in the log"
        if seen.is_snapshot:
            if not holds_lost_version:
                yield f"got a snapshot after version {version}, which was not lost"
        elif seen.version != version + 1:
            yield f"saw version {seen.version} after {version}"
        elif holds_lost_version and not is_lost:
            yield f"was not told that version {version} was lost"
        version, holds_lost_version = seen.version, is_lost
    if [seen.etag for seen in observations[-1:]] != etags[-1:]:
        yield f"stopped at version {version}, which is not the end"


def tables_are_archived(evidence: Evidence) -> Iterator[str]:
    for table_id, key in evidence.live_traces.items():
        yield f"{table_id} is still in the live store, in {key}"


def tables_moved_under_load(evidence: Evidence) -> Iterator[str]:
    if evidence.tables and not evidence.archived_under_load:
        yield "no table left the live store while the faults went on"


def tables_are_listed_once(evidence: Evidence) -> Iterator[str]:
    known = {history.id for history in evidence.tables}
    for number, listing in enumerate(evidence.listings, 1):
        counts = Counter(listing.table_ids)
        due = {history.id for history in evidence.tables if history.created < listing.start}
        for table_id in sorted(due.union(counts)):
            if table_id not in known:
                yield f"listing {number} has {table_id}, which nobody created"
            elif counts[table_id] != 1:
                yield f"listing {number} has {table_id} {counts[table_id]} times"


def the_feed_misses_nothing(evidence: Evidence) -> Iterator[str]:
    for history in evidence.tables:
        if not history.outcome:
            continue
        delivered = evidence.changes.get(history.id, [])
        logged = [update.table.etag for update in history.outcome.log]
        if delivered[-1:] != logged[-1:]:
            yield f"{history.id}: the feed missed its last version"
        if delivered != [etag for etag in logged if etag in delivered]:
            yield f"{history.id}: the feed gave a version twice, out of order, or that was lost"


def games_have_one_row(evidence: Evidence) -> Iterator[str]:
    if evidence.game_rows is None:
        return
    due = {table.id: _row_of(table) for table in _ended_tables(evidence)}
    counts = Counter(row["id"] for row in evidence.game_rows)
    for table_id in due:
        if counts[table_id] != 1:
            yield f"{table_id} has {counts[table_id]} rows"
    for row in evidence.game_rows:
        if row["id"] not in due:
            yield f"{row['id']} has a row, and is no ended table"
        for column, value in due.get(row["id"], {}).items():
            shown = datetime.fromisoformat(row[column]) if column.endswith("_time") else row[column]
            if shown != value:
                yield f"{row['id']} has the {column} {shown}, and should have {value}"


def _row_of(table: m.Table) -> Row:
    players = [seat.player_id or None for seat in table.seats]
    winners = list(table.status.winners)
    return {
        "game": table.game,
        "create_time": table.create_time,
        "end_time": table.update_time,
        "end_reason": table.end_reason.name.lower(),
        "moves": table.move_count,
        "player_ids": players,
        "bots": [seat.bot or None for seat in table.seats],
        "winning_seats": winners,
        "winner_ids": [players[seat - 1] for seat in winners if players[seat - 1]],
        "labels": dict(table.labels),
    }


def _ended_tables(evidence: Evidence) -> list[m.Table]:
    return [history.outcome.export.table for history in evidence.tables if history.outcome]


def reputations_add_up(evidence: Evidence) -> Iterator[str]:
    tables = [table for table in _ended_tables(evidence) if len(_players_at(table)) >= 2]
    thumbs = Counter((given.target_id, given.thumb) for given in evidence.thumbs)
    for profile in evidence.profiles:
        name = profile.player_id
        games = [
            (table, seat) for table in tables for seat in table.seats if seat.player_id == name
        ]
        met = {other for table, _ in games for other in _players_at(table)} - {name}
        figures = {
            "games": (profile.games, len(games)),
            "finished games": (
                round(profile.games * profile.finished_percent / 100),
                sum(seat.state != m.SeatState.EXPELLED for _, seat in games),
            ),
            "late games": (
                round(profile.games * profile.late_percent / 100),
                sum(seat.late for _, seat in games),
            ),
            "people played with": (profile.people_played_with, len(met)),
            "thumbs up": (profile.thumbs_up, thumbs[name, m.Thumb.UP]),
            "thumbs down": (profile.thumbs_down, thumbs[name, m.Thumb.DOWN]),
        }
        for figure, (shown, due) in figures.items():
            if shown != due:
                yield f"{name} has {shown} {figure}, and should have {due}"


def _players_at(table: m.Table) -> set[str]:
    return {seat.player_id for seat in table.seats} - {""}


def mild_faults_only_pause_play(evidence: Evidence) -> Iterator[str]:
    if (seconds := longest_mild_pause(evidence)) > MAX_PAUSE_SECONDS:
        yield f"a move waited {seconds:.1f} s"


def longest_mild_pause(evidence: Evidence) -> float:
    """The longest wait of a move that was sent during a planned failover or without a replica."""
    waits = [
        pause.end - pause.start
        for pause in evidence.pauses
        if any(fault.start <= pause.start <= fault.end for fault in evidence.mild_faults)
    ]
    return max(waits, default=0)


def play_outlasts_the_database(evidence: Evidence) -> Iterator[str]:
    for number, outage in enumerate(evidence.outages, 1):
        if not moves_within(evidence, outage):
            yield f"no move was acknowledged in outage {number} of PostgreSQL"


def outages_only_pause_play(evidence: Evidence) -> Iterator[str]:
    if (seconds := longest_wait_in_an_outage(evidence)) > MAX_PAUSE_SECONDS:
        yield f"a move waited {seconds:.1f} s while PostgreSQL was down"
    if (seconds := longest_silence_in_an_outage(evidence)) > MAX_PAUSE_SECONDS:
        yield f"nobody moved for {seconds:.1f} s while PostgreSQL was down"


def moves_within(evidence: Evidence, span: Span) -> list[Span]:
    """The waits of the moves that were both sent and acknowledged in a span."""
    return [wait for wait in _waits(evidence) if span.contains(wait)]


def longest_wait_in_an_outage(evidence: Evidence) -> float:
    waits = [wait for wait in _waits(evidence) if any(map(wait.overlaps, evidence.outages))]
    return max((wait.end - wait.start for wait in waits), default=0)


def longest_silence_in_an_outage(evidence: Evidence) -> float:
    """The longest time with no move at any table. It shows a stall in the calls before a move."""
    silences = [0.0]
    for outage in evidence.outages:
        times = sorted(wait.end for wait in moves_within(evidence, outage))
        silences += [end - start for start, end in pairwise([outage.start, *times, outage.end])]
    return max(silences)


def _waits(evidence: Evidence) -> Iterator[Span]:
    return (ack.wait for history in evidence.tables for ack in history.acknowledgements)


def backups_restore(evidence: Evidence) -> Iterator[str]:
    for number, backup in enumerate(evidence.backups, 1):
        for breach in _examine(evidence, backup):
            yield f"backup {number}: {breach}"


def _examine(evidence: Evidence, backup: Backup) -> Iterator[str]:
    if backup.files_left != ([] if backup.failure else [backup.file.name]):
        yield f"it {'failed' if backup.failure else 'succeeded'}, and left {backup.files_left}"
    if backup.failure:
        if not evidence.is_in_fault(backup.taken):
            yield f"it failed outside any fault, with {backup.failure}"
        elif "Traceback" in backup.failure:
            yield f"it crashed, with {backup.failure}"
    elif backup.restored:
        yield from _compare_restored(evidence, backup.restored, backup.taken.start)
    else:
        yield "it was not restored"


def _compare_restored(evidence: Evidence, restored: Evidence, start: float) -> Iterator[str]:
    yield from restored.errors
    outcomes = {history.id: history.outcome for history in restored.tables}
    for history in evidence.tables:
        if outcome := outcomes.get(history.id):
            yield from _find_acknowledged(history, outcome, before=start)
        elif history.created < start:
            yield f"{history.id} is gone"
    yield from logs_replay(restored)
    yield from tables_are_archived(restored)
    yield from tables_are_listed_once(restored)
    yield from games_have_one_row(restored)
    yield from reputations_add_up(restored)


def memory_is_flat(evidence: Evidence) -> Iterator[str]:
    middle, last = memory_by_thirds(evidence)
    is_short = len(evidence.megabytes) < CACHES_FILL_SECONDS
    if last > middle * (1 + (MAX_GROWTH_WHILE_CACHES_FILL if is_short else MAX_GROWTH)):
        yield f"a replica grew from {middle:.1f} MB to {last:.1f} MB"


def memory_by_thirds(evidence: Evidence) -> tuple[float, float]:
    """The medians of the run's middle and last thirds. In the first, caches are filling."""
    third = len(evidence.megabytes) // 3
    return median(evidence.megabytes[third:-third]), median(evidence.megabytes[-third:])


def nothing_went_wrong(evidence: Evidence) -> Iterator[str]:
    yield from evidence.errors
    if not any(history.acknowledgements for history in evidence.tables):
        yield "no move was played"


CHECKS: dict[str, Callable[[Evidence], Iterator[str]]] = {
    "Every acknowledged move is in its log once": moves_are_logged_once,
    "Every log replays to its table's state": logs_replay,
    "Every watcher saw every version in order": watchers_saw_every_version,
    "Tables moved to the archive during the faults": tables_moved_under_load,
    "Every ended table left the live store": tables_are_archived,
    "Every table is listed once": tables_are_listed_once,
    "The feed missed nothing and repeated nothing": the_feed_misses_nothing,
    "Every ended table has one right row, if there is a database": games_have_one_row,
    "Reputations add up": reputations_add_up,
    "Every backup restores what was acknowledged before it": backups_restore,
    "Games went on in every outage of PostgreSQL": play_outlasts_the_database,
    "An outage of PostgreSQL paused play briefly at most": outages_only_pause_play,
    "A planned failover or a lost replica paused play briefly": mild_faults_only_pause_play,
    "Memory is flat": memory_is_flat,
    "No error was logged or returned": nothing_went_wrong,
}
