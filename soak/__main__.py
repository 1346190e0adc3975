"""Runs the soak and prints its verdict. It exits with 1 if a check fails."""

import argparse
import asyncio
import logging
import shutil
import signal
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from soak import checks
from soak.deployment import Deployment
from soak.evidence import Evidence
from soak.redises import TOPOLOGIES
from soak.run import Plan, round_of_faults, soak

_MAX_SECONDS = 3600
_BREACHES_SHOWN = 5


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m soak", description=__doc__)
    parser.add_argument("--seconds", type=int, default=100, help="how long the faults go on")
    parser.add_argument("--redis", choices=TOPOLOGIES, default="sentinel")
    parser.add_argument("--database", action="store_true", help="add PostgreSQL, and its faults")
    parser.add_argument(
        "--plant-fault", action="store_true", help="lose moves on purpose: the run must then fail"
    )
    options = parser.parse_args()
    if not 1 <= options.seconds <= _MAX_SECONDS:
        parser.error(f"--seconds must be from 1 to {_MAX_SECONDS}")

    # The client warns of each watch that it resumes, which here is the point.
    logging.getLogger("rulekeeper_client").setLevel(logging.ERROR)
    # Unwinding, as Ctrl-C does, stops the servers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = Path(tempfile.mkdtemp(prefix="rulekeeper-soak-"))
    try:
        with ExitStack() as stack:
            deployment = Deployment(folder, options.redis, stack, database=options.database)
            planted = deployment.redis.restart_redis_from_a_stale_disk
            plan = Plan(
                round_of_faults(deployment),
                options.seconds,
                last_fault=planted if options.plant_fault else None,
            )
            evidence, injected = asyncio.run(soak(deployment, plan))
    except TimeoutError:
        raise SystemExit(f"The games did not end in time. The logs are in {folder}") from None
    _summarise(evidence, injected)
    if not _run_checks(evidence):
        raise SystemExit(f"The soak failed. The logs are in {folder}")
    shutil.rmtree(folder)


def _summarise(evidence: Evidence, injected: Counter[str]) -> None:
    outcomes = [history.outcome for history in evidence.tables if history.outcome]
    tables = [outcome.export.table for outcome in outcomes]
    kept = {(entry.table.id, entry.table.etag) for outcome in outcomes for entry in outcome.log}
    acknowledged = [(s.id, ack.etag) for s in evidence.tables for ack in s.acknowledgements]
    observations = [seen for s in evidence.tables for each in s.watchers.values() for seen in each]
    logged = sum(bool(entry.move) for outcome in outcomes for entry in outcome.log)
    surviving = sum(table.move_count for table in tables)
    undos = sum(len(checks.undos(outcome)) for outcome in outcomes)
    pause = checks.longest_mild_pause(evidence)
    middle, last = checks.memory_by_thirds(evidence)
    samples = evidence.megabytes[:: max(1, len(evidence.megabytes) // 10)]
    transports = "\n".join(
        f"  {name:<12}{_listed(counts)}" for name, counts in evidence.traffic.items()
    )
    print(f"""
Faults    {_listed(injected)}
Tables    {len(tables)} kept: {_listed(Counter(table.game for table in tables))}; \
{len(evidence.tables) - len(tables)} lost
Endings   {_listed(Counter(table.end_reason.name.lower() for table in tables))}
Moves     {logged} logged, bots' included; \
{len(acknowledged)} acknowledged, of which {len(set(acknowledged) - kept)} lost
Undos     {undos}, which took {logged - surviving} back
Watchers  {len(observations)} updates, of which {sum(s.is_snapshot for s in observations)} snapshots
{transports}
Archive   {evidence.archived_under_load} tables moved during the faults; \
{len(evidence.listings)} listings
Database  {_database_summary(evidence)}
Backups   {_backup_summary(evidence)}
Pause     {pause:.1f} s at most, in a planned failover or without a replica
Memory    {middle:.1f} MB in the middle third, {last:.1f} MB in the last; \
by tenths {" ".join(f"{each:.0f}" for each in samples)}
""")


def _database_summary(evidence: Evidence) -> str:
    if evidence.game_rows is None:
        return "none"
    moves = [len(checks.moves_within(evidence, outage)) for outage in evidence.outages]
    seconds = sum(outage.end - outage.start for outage in evidence.outages)
    return (
        f"{len(evidence.game_rows)} rows; {sum(moves)} moves acknowledged in {len(moves)} outages"
        f" of {seconds:.0f} s in all, and {min(moves, default=0)} or more in each;"
        f" a move waited {checks.longest_wait_in_an_outage(evidence):.1f} s at most,"
        f" and nobody moved for {checks.longest_silence_in_an_outage(evidence):.1f} s at most"
    )


def _backup_summary(evidence: Evidence) -> str:
    lines = [f"{len(evidence.backups)} taken"]
    for number, backup in enumerate(evidence.backups, 1):
        when = "in a fault" if evidence.is_in_fault(backup.taken) else "between faults"
        result = f"{len(backup.restored.tables)} tables" if backup.restored else backup.failure
        lines.append(f"  {number}: {backup.taken.end - backup.taken.start:.1f} s {when}; {result}")
    return "\n".join(lines)


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} × {count}" for name, count in sorted(counts.items()))


def _run_checks(evidence: Evidence) -> bool:
    verdicts = {invariant: list(check(evidence)) for invariant, check in checks.CHECKS.items()}
    for invariant, breaches in verdicts.items():
        print(
            f"FAILED  {invariant}: {len(breaches)} breaches" if breaches else f"ok      {invariant}"
        )
        for breach in breaches[:_BREACHES_SHOWN]:
            print(f"          {breach}")
    return not any(verdicts.values())


if __name__ == "__main__":
    main()
