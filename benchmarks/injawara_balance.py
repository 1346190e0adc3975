"""How often a sensible team wins Injawara, by how often it answers right.

The team makes a bot's moves, except that it answers right with a set chance. Games are
seeded, so the win rates are the same on every machine.
"""

from math import sqrt
from pathlib import Path
from statistics import mean
from time import process_time
from typing import Annotated, NamedTuple

import typer

from rulekeeper.bots import Budget, choose_move
from rulekeeper.engine.budget import DEFAULT_EFFORT
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import Move

PERCENTS_RIGHT = (25, 50, 60, 70, 80, 90, 100)


class Outcome(NamedTuple):
    won: bool
    rounds: int
    questions: int
    score: int
    moves: int


def play_game(
    registry: Registry,
    seed: int,
    percent_right: int,
    pack: str = "",
    bot: str = "greedy",
    effort: int = DEFAULT_EFFORT,
) -> Outcome:
    match = new_match(registry, "injawara", 1, seed, {"pack": pack}).match
    random = Random.seeded(seed).fork()
    questions = moves = 0
    while not match.over:
        moves += 1
        if question := match.position.question:
            questions += 1
            wrong = [letter for letter in question.letters if letter != question.right]
            knows = random.below(100) < percent_right
            notation = f"answer {question.right if knows else random.choice(wrong)}"
        else:
            notation = choose_move(match, 1, bot, random, Budget(effort))
        match = match.play(Move(notation=notation)).match
    return Outcome(bool(match.winners()), match.position.round, questions, match.total(1), moves)


def main(
    games: Annotated[int, typer.Option(min=1, help="Games for each row.")] = 2000,
    pack: Annotated[str, typer.Option(help="The pack's id.")] = "",
    pack_dir: Annotated[Path | None, typer.Option(help="A folder of further packs.")] = None,
    bot: Annotated[str, typer.Option(help="The bot that chooses the other moves.")] = "greedy",
    effort: Annotated[int, typer.Option(min=1, help="Workload for each search.")] = DEFAULT_EFFORT,
    percent_right: Annotated[list[int] | None, typer.Option(help="Only these rows.")] = None,
) -> None:
    registry = Registry.installed(pack_dir)
    print("| Answers right | Games won | Rounds | Questions | Score |\n|---|---|---|---|---|")
    started, moves = process_time(), 0
    for percent in percent_right or PERCENTS_RIGHT:
        outcomes = [play_game(registry, seed, percent, pack, bot, effort) for seed in range(games)]
        won, rounds, questions, score, length = map(mean, zip(*outcomes, strict=True))
        margin = 1.96 * sqrt(won * (1 - won) / games)
        moves += length * games
        print(
            f"| {percent}% | {won:.1%} ± {margin * 100:.1f} | {rounds:.0f} | {questions:.0f}"
            f" | {score:.0f} |"
        )
    print(f"\nChoosing and playing a move took {(process_time() - started) / moves * 1e3:.2f} ms.")


if __name__ == "__main__":
    typer.run(main)
