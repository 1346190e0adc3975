"""Plays Tenpenny Parks with the greedy bot in every seat, and reports how a pack plays.

python -m benchmarks.tenpenny_balance [--games N] [--pack-dir DIR --pack ID]
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean, median, quantiles

from rulekeeper.bots import choose_move
from rulekeeper.engine.match import Match
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import Registry
from rulekeeper.games.tenpenny import actions, goals, scoring
from rulekeeper.games.tenpenny.components import DECKS, FACES, TRACKS
from rulekeeper.games.tenpenny.position import PLAYERS, Position
from rulekeeper.games.tenpenny.v1.state_pb2 import PHASE_ACTIONS
from rulekeeper.v1.game_pb2 import Move


class Tally:
    """Observations by row, and then by the row's label for each of its figures."""

    def __init__(self) -> None:
        self.rows: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        self.winning_scores: list[int] = []
        self.thinking: list[float] = []

    def note(self, row: str, label: str, value: float) -> None:
        self.rows[row][label].append(value)

    def note_shares(self, row: str, labels: Iterable[str], seen: Counter[str]) -> None:
        for label in labels:
            self.note(row, label, seen[label] / max(1, seen.total()))


def play(match: Match, random: Random, tally: Tally) -> Position:
    verbs: Counter[str] = Counter()
    while not match.over:
        seat = match.to_move[0]
        started = time.process_time()
        notation = choose_move(match, seat, "greedy", random)
        if match.position.phase == PHASE_ACTIONS:
            tally.thinking.append(time.process_time() - started)
            verbs[notation.split()[0]] += 1
            _note_room(match.position, seat, tally)
        match = match.play(Move(seat=seat, notation=notation)).match
    tally.note_shares("Workers sent to %", ("build", "bank", "clear", "contract", "expand"), verbs)
    finished: Position = match.position
    return finished


def _note_room(position: Position, seat: int, tally: Tally) -> None:
    park = position.player(seat).park
    room, without_trees = park.room, park._replace(trees=0).room
    for card in actions.affordable_cards(position, seat):
        fits = card.shape.fits(room)
        tally.note("Affordable cards that do not fit %", f"round {position.round}", not fits)
        if not fits:
            tally.note("Cards that do not fit %", "for trees", card.shape.fits(without_trees))


def note_result(position: Position, tally: Tally) -> None:
    winner = scoring.ranked(position, position.seats)[0]
    tally.winning_scores.append(scoring.total(position, winner))
    decks: Counter[str] = Counter()
    for seat in position.seats:
        player, won = position.player(seat), seat == winner
        built = [DECKS[card.deck] for card in player.park.attractions]
        decks.update(built)
        board, layout, _ = player.park.plots[0]
        face = FACES[layout.face]
        tally.note("Wins by seat %", str(seat), won)
        tally.note("Wins by property %", "common" if face == "a" else board, won)
        for deck in set(built):
            tally.note("Wins by those who built from %", deck, won)
        for line in scoring.score(position, seat):
            tally.note("Mean points", line.key.rpartition(".")[2], line.points)
        sunny = scoring.sunny_tracks(position, seat)
        for track, word in TRACKS.items():
            tally.note("Players on a sun space %", word, track in sunny)
        tally.note("Players on a sun space %", "any", bool(sunny))
        tally.note("Players who %", "built six or more", len(built) >= 6)
        tally.note("Players who %", "built eight or more", len(built) >= 8)
        tally.note("Players who %", "cleared trees", bool(player.park.cleared))
        tally.note("Players who %", "expanded", len(player.park.plots) > 1)
        for goal in player.goals:
            tally.note("Goals met by their holders %", goal, goals.is_met(position, seat, goal))
    tally.note_shares("Builds by deck %", DECKS.values(), decks)


def report(tally: Tally) -> None:
    scores = tally.winning_scores
    low, *_, high = quantiles(scores, n=20)
    within = fmean(30 <= score <= 55 for score in scores)
    print(f"Winning score: median {median(scores):.0f}, 5% {low:.0f}, 95% {high:.0f}", end="; ")
    print(f"{within:.0%} from 30 to 55")
    for row, figures in sorted(tally.rows.items()):
        spell: Callable[[float], str] = ("{:.0%}" if row.endswith("%") else "{:.1f}").format
        cells = [f"{label} {spell(fmean(values))}" for label, values in sorted(figures.items())]
        print(f"{row.removesuffix(' %')}: {', '.join(cells)}")
    print(f"Choosing a worker's move: {1000 * fmean(tally.thinking):.1f} ms of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="at each player count")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--players", type=int, nargs="+", default=PLAYERS, choices=PLAYERS)
    parser.add_argument("--pack-dir", type=Path)
    parser.add_argument("--pack", default="")
    arguments = parser.parse_args()
    registry = Registry.installed(arguments.pack_dir)

    for players in arguments.players:
        tally = Tally()
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.games):
            match = new_match(registry, "tenpenny", players, seed, {"pack": arguments.pack}).match
            note_result(play(match, Random.seeded(seed).fork(), tally), tally)
        print(f"\n{players} players, {arguments.games} games")
        report(tally)


if __name__ == "__main__":
    main()
