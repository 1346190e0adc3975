"""A player whose moves show what a load does to everybody else."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from benchmarks.live_play import address_of, scripts
from benchmarks.node_driver import node_driver
from benchmarks.servers import Server

_DISTINCT_GAMES = 16


@dataclass
class Moves:
    outcomes: dict[str, int] = field(default_factory=dict)
    latencies_ms: list[float] = field(default_factory=list)
    """Of the moves that landed."""


@asynccontextmanager
async def ordinary_player(
    server: Server, transport: str, pause_ms: int, seconds: float
) -> AsyncIterator[Moves]:
    """Play LITS during a block of at most `seconds`. The result is filled in at its end.

    The player has a process of its own, so that a busy load generator does not delay it.
    """
    moves = Moves()
    async with node_driver("player") as driver:
        await driver.run(
            "start",
            transport=transport,
            server=address_of(server),
            games=[game._asdict() for game in scripts(_DISTINCT_GAMES)],
            moves=seconds * 1000 / pause_ms,
            pauseMs=pause_ms,
        )
        yield moves
        played = await driver.run("stop")
    moves.outcomes, moves.latencies_ms = played["outcomes"], played["latencies"]
