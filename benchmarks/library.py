"""Measures whole games of random moves, played through `rulekeeper.library`."""

from random import Random
from time import process_time

from rulekeeper.library import LocalGame

GAMES = {"lits": 1000, "injawara": 1000, "tenpenny": 100}


def play(name: str, seed: int) -> int:
    """Return the number of moves."""
    game, random, moves = LocalGame.start(name, seed=seed), Random(seed), 0
    while not game.over:
        seat = game.to_move[0]
        game.play(random.choice(game.legal_moves(seat)), seat)
        moves += 1
    return moves


def main() -> None:
    print("| Game | Games | Moves | CPU seconds |\n|---|---:|---:|---:|")
    for name, games in GAMES.items():
        play(name, games)  # loads the game, and fills its tables
        started = process_time()
        moves = sum(play(name, seed) for seed in range(games))
        print(f"| {name} | {games:,} | {moves:,} | {process_time() - started:.1f} |")


if __name__ == "__main__":
    main()
