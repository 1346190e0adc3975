"""`make bench-class`: one ballot at an Injawara table where every seat watches and votes at once.

CPU is the server's and its Redis's, from the first vote until every watcher has seen the result.
It is also given in LITS moves by REST, which are measured first on the same server.
"""

import argparse
from itertools import product

import uvloop

from benchmarks.live_play import Deployment, address_of, deployed_on_redis, play_by_driver, scripts
from benchmarks.node_driver import Driver, describe_outcomes, node_driver
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.registry import Registry

TRANSPORTS = ("rest", "websocket", "grpc")
BANK = "10s"
TIMEOUT_SECONDS = 60
HEADER = (
    f"{'':22}{'seated s':>9}{'closed s':>9}{'seen s':>8}{'CPU s':>7}{'moves':>7}{'KB each':>9}"
    f"{'late':>6}{'complete':>10}  errors"
)


async def _seconds_a_lits_move(deployment: Deployment, count: int) -> float:
    games, servers = scripts(count), deployment.frontend.servers
    async with node_driver("games") as driver:
        await play_by_driver(driver, "rest", servers, games)  # warming up
        return (await play_by_driver(driver, "rest", servers, games)).microseconds_a_move / 1e6


def _format_seconds(seconds: float | None) -> str:
    return "never" if seconds is None else f"{seconds:.2f}"


class Classroom:
    def __init__(self, deployment: Deployment, driver: Driver, seats: int, unit: float) -> None:
        self._cpu_seconds = deployment.frontend.cpu_seconds
        self._server = address_of(deployment.server)
        self._driver = driver
        self._seats = seats
        self._unit = unit
        match = new_match(Registry.installed(), "injawara", seats, seed=0).match
        self._notation = match.legal_moves(1)[0]

    async def hold_ballot(self, transport: str, *, coalesce: bool) -> bool:
        """Print a row, and return whether every watcher got every vote exactly once."""
        run, server = self._driver.run, self._server
        table = {"game": "injawara", "players": self._seats, "seed": 0, "clock": {"bank": BANK}}
        seated = await run(
            "seat", transport=transport, server=server, table=table, coalesce=coalesce
        )
        before = self._cpu_seconds()
        ballot = await run("vote", notation=self._notation, timeoutSeconds=TIMEOUT_SECONDS)
        cpu = self._cpu_seconds() - before
        watchers = await run("leave", server=server)
        print(
            f"{transport + ', coalesce' * coalesce:22}{seated:9.2f}"
            f"{_format_seconds(ballot['closed']):>9}{_format_seconds(ballot['seen']):>8}"
            f"{cpu:7.2f}{cpu / self._unit:7.0f}{watchers['bytes'] / 1000:9.0f}"
            f"{watchers['late']:6}{watchers['complete']:10}  {describe_outcomes(ballot['errors'])}",
            flush=True,
        )
        return bool(watchers["complete"] == self._seats)


async def _measure(flags: argparse.Namespace) -> None:
    rows = product(range(flags.rounds), flags.only or TRANSPORTS, (True, False))
    async with deployed_on_redis() as deployment, node_driver("ballot") as driver:
        unit = await _seconds_a_lits_move(deployment, flags.games)
        print(f"A LITS move by REST costs {unit * 1e6:.0f} µs of CPU.\n{HEADER}")
        classroom = Classroom(deployment, driver, flags.seats, unit)
        complete = [
            await classroom.hold_ballot(transport, coalesce=coalesce)
            for _, transport, coalesce in rows
        ]
    if not all(complete):
        raise SystemExit("Some watchers did not get every vote exactly once.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seats", type=int, default=99)
    parser.add_argument("--games", type=int, default=200, help="of LITS, for the unit of CPU")
    parser.add_argument("--only", choices=TRANSPORTS, action="append")
    uvloop.run(_measure(parser.parse_args()))
