"""Measures the time and size of a picture at each move of one game of greedy bots."""

from statistics import median
from time import process_time

from benchmarks.workloads import playout
from rulekeeper.engine.pictures import draw
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import PICTURE_FORMAT_SVG, PICTURE_FORMAT_TEXT

TABLES = {"lits": 2, "tenpenny": 4, "injawara": 4}
FORMATS = {"SVG": PICTURE_FORMAT_SVG, "text": PICTURE_FORMAT_TEXT}


def main() -> None:
    registry = Registry.installed()
    voice = registry.catalogue.voice()
    print(f"{'game':10}{'players':>8}{'format':>8}{'median ms':>11}{'most characters':>17}")
    for game, players in TABLES.items():
        matches = [match.play(move).match for match, move in playout(registry, game, players, 1)]
        for name, kind in FORMATS.items():
            times, sizes = [], []
            for match in matches:
                started = process_time()
                sizes.append(len(draw(kind, match, 1, voice)[0]))
                times.append(process_time() - started)
            print(f"{game:10}{players:8}{name:>8}{median(times) * 1000:11.1f}{max(sizes):17,}")


if __name__ == "__main__":
    main()
