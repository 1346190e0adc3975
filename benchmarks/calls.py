"""`make bench`: the server CPU that stateless calls cost, against an empty grpc.aio call.

The rows take turns over several rounds, and each ratio is the median of the rounds' own. The
server runs with its default logging.
"""

import argparse
import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, islice
from operator import truediv
from statistics import median
from typing import Any

import grpc
import uvloop
from google.protobuf import json_format
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message

from benchmarks import empty_server, workloads
from benchmarks.http_client import poster
from benchmarks.servers import EMPTY_SERVER, RULEKEEPER, Server, running
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.rules_pb2 import ApplyMovesRequest, BatchApplyMovesRequest

CALLERS = 16
BATCH = workloads.GAMES_AT_ONCE
RULES = "/rulekeeper.v1.RulesService/"


@dataclass
class Workload:
    """One row of the report: the requests to send, and what each round of them cost."""

    server: Server
    send: Callable[[bytes], Awaitable[object]]
    requests: Iterator[bytes]
    calls_a_round: int = 1000
    units_a_call: int = 1
    microseconds: list[float] = field(default_factory=list)

    async def run(self, calls: int) -> float:
        """Return the server's CPU microseconds for each unit of work."""
        pending = islice(self.requests, calls)

        async def caller() -> None:
            for request in pending:
                await self.send(request)

        before = self.server.cpu_seconds()
        await asyncio.gather(*(caller() for _ in range(CALLERS)))
        return (self.server.cpu_seconds() - before) * 1e6 / (calls * self.units_a_call)


def _over_grpc(
    server: Server, channel: Any, method: str, requests: Sequence[Message], **sizes: Any
) -> Workload:
    encoded = [request.SerializeToString() for request in requests]
    return Workload(server, channel.unary_unary(method), cycle(encoded), **sizes)


async def _sections(stack: AsyncExitStack) -> dict[str, dict[str, Workload]]:
    """Each section starts with the LITS move that its other rows are compared with."""
    ours = stack.enter_context(running(RULEKEEPER))
    post = await stack.enter_async_context(poster(ours.http, "/v1/rules:applyMoves", CALLERS))
    channel = await stack.enter_async_context(grpc.aio.insecure_channel(ours.grpc))
    over_grpc = partial(_over_grpc, ours, channel)
    apply_moves = partial(over_grpc, RULES + "ApplyMoves")

    registry = Registry.installed()
    lits = workloads.mid_games(registry, "lits")
    tenpenny = {seats: workloads.mid_games(registry, "tenpenny", seats) for seats in (2, 4)}

    def section(arrange: Callable[[Any], list[ApplyMovesRequest]]) -> dict[str, Workload]:
        bodies = [json_format.MessageToJson(each, indent=None).encode() for each in arrange(lits)]
        moves = arrange(lits)
        batches = [
            BatchApplyMovesRequest(requests=moves[start : start + BATCH])
            for start in range(0, len(moves) - BATCH + 1, BATCH)
        ]
        return {
            "LITS mid-game ApplyMoves": apply_moves(arrange(lits)),
            "The same over REST": Workload(ours, post, cycle(bodies)),
            f"The same in batches of {BATCH}, each": over_grpc(
                RULES + "BatchApplyMoves", batches, calls_a_round=60, units_a_call=BATCH
            ),
            **{
                f"Tenpenny mid-game move, {seats} players": apply_moves(arrange(games))
                for seats, games in tenpenny.items()
            },
        }

    builds = workloads.unseen([workloads.tenpenny_builds(registry)])
    late_park, listed = workloads.tenpenny_late_listing(registry)
    return {
        "States that the server has just returned": section(workloads.in_play),
        "States that it has never seen": {
            **section(workloads.unseen),
            "Tenpenny mid-game build, 4 players": apply_moves(builds),
            f"Tenpenny late park, listing {listed:,} moves": over_grpc(
                RULES + "ListLegalMoves", workloads.unseen([[late_park]]), calls_a_round=60
            ),
        },
    }


def _print_row(name: str, work: Workload, empty: Workload, lits: Workload) -> None:
    costs = work.microseconds
    spread = f"{min(costs):.0f}–{max(costs):.0f}"
    rate = median(map(truediv, empty.microseconds, costs))
    relative = median(map(truediv, costs, lits.microseconds))
    print(f"{name:44}{median(costs):8.0f}{spread:>14}{rate:14.2f}{relative:13.2f}")


async def _measure(rounds: int) -> None:
    async with AsyncExitStack() as stack:
        baseline = stack.enter_context(running(EMPTY_SERVER))
        channel = await stack.enter_async_context(grpc.aio.insecure_channel(baseline.grpc))
        method = f"/{empty_server.SERVICE}/{empty_server.METHOD}"
        sections = {
            title: {
                "Empty grpc.aio call": _over_grpc(baseline, channel, method, [Empty()]),
                **rows,
            }
            for title, rows in (await _sections(stack)).items()
        }
        everything = [work for rows in sections.values() for work in rows.values()]
        for work in everything:
            await work.run(work.calls_a_round // 5)
        for _ in range(rounds):
            for work in everything:
                work.microseconds.append(await work.run(work.calls_a_round))

    for title, rows in sections.items():
        print(f"{title:44}{'CPU µs':>8}{'range':>14}{'rate / empty':>14}{'cost / LITS':>13}")
        empty, lits, *_ = rows.values()
        for name, work in rows.items():
            _print_row(f"  {name}", work, empty, lits)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    uvloop.run(_measure(parser.parse_args().rounds))
