"""The program that each of the pool's processes runs. Its standard input is its socket."""

import os
import pickle
import socket
import traceback
from functools import cache, lru_cache
from queue import SimpleQueue
from threading import Thread
from typing import Any

from rulekeeper.bots.choosing import choose_move
from rulekeeper.bots.jobs import HEADER_BYTES, Answer, Job, frame
from rulekeeper.engine.game import Game
from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.packs.pack import Pack
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import Registry
from rulekeeper.v1 import pack_pb2
from rulekeeper.v1.game_pb2 import GameState, Move

_NICENESS = 5
"""Lowers the worker's CPU priority, so that the server's calls come before searches."""


def main() -> None:
    os.nice(_NICENESS)
    server = socket.socket(fileno=0)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(server, jobs), daemon=True).start()
    while True:
        try:
            answer = Answer(_search(pickle.loads(jobs.get())))
        except Exception:
            answer = Answer(failure=traceback.format_exc())
        server.sendall(frame(answer))


def _listen(server: socket.socket, jobs: SimpleQueue[bytes]) -> None:
    """However the server ends, its socket closes, and that ends this process even mid-search."""
    try:
        with server.makefile("rb") as stream:
            while header := stream.read(HEADER_BYTES):
                jobs.put(stream.read(int.from_bytes(header)))
    finally:
        os._exit(0)


def _search(job: Job) -> str:
    state = GameState.FromString(job.state)
    match = open_state(_registry(job.game), state, _pack(job.game, job.pack), stored=True)
    notation = choose_move(match, job.seat, job.bot, Random(job.key, job.draws), job.budget)
    return match.play(Move(seat=job.seat, notation=notation)).notation


@cache
def _registry(game: type[Game[Any, Any]]) -> Registry:
    return Registry([game()])


@lru_cache(maxsize=16)
def _pack(game: type[Game[Any, Any]], content: bytes) -> Pack[Any] | None:
    return Pack(pack_pb2.Pack.FromString(content), game.pack_format) if game.pack_format else None


if __name__ == "__main__":
    main()
