"""Measures the time and size of a picture at each move of one game of greedy bots."""

from collections.abc import Iterator
from statistics import median
from time import process_time

from rulekeeper.bots import choose_move
from rulekeeper.engine.match import Match
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.pictures import draw
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import PICTURE_FORMAT_SVG, PICTURE_FORMAT_TEXT, Move

TABLES = {"lits": 2, "tenpenny": 4, "injawara": 4}
FORMATS = {"SVG": PICTURE_FORMAT_SVG, "text": PICTURE_FORMAT_TEXT}


def played_out(match: Match) -> Iterator[Match]:
    random = Random.seeded(1)
    while not match.over:
        seat = match.to_move[0]
        notation = choose_move(match, seat, "greedy", random)
        match = match.play(Move(seat=seat, notation=notation)).match
        yield match


def main() -> None:
    registry = Registry.installed()
    voice = registry.catalogue.voice()
    print(f"{'game':10}{'players':>8}{'format':>8}{'median ms':>11}{'most characters':>17}")
    for game, players in TABLES.items():
        matches = list(played_out(new_match(registry, game, players, 1, {}).match))
        for name, kind in FORMATS.items():
            times, sizes = [], []
            for match in matches:
                started = process_time()
                sizes.append(len(draw(kind, match, 1, voice)[0]))
                times.append(process_time() - started)
            print(f"{game:10}{players:8}{name:>8}{median(times) * 1000:11.1f}{max(sizes):17,}")


if __name__ == "__main__":
    main()
