"""`rulekeeper arena`."""

import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from statistics import mean
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from rulekeeper.bots import Budget, find_bot
from rulekeeper.bots.arena import Arena, Result, wilson_interval
from rulekeeper.bots.choosing import GREEDY, SEARCH, TREE_SEARCH
from rulekeeper.cli.failure import INTERRUPTED, fail
from rulekeeper.cli.game_options import Options, options_in
from rulekeeper.cli.wording import PackDir, games_and_voice, printable
from rulekeeper.engine.budget import DEFAULT_EFFORT
from rulekeeper.engine.languages import SOURCE_LANGUAGE
from rulekeeper.engine.refusals import Refusal

_UNLIMITED_EFFORT = 10**9


def arena(
    game: Annotated[str, typer.Argument(help="The game's id.")],
    bots: Annotated[
        list[str] | None,
        typer.Argument(help="A bot for each seat: random, greedy, search or mcts."),
    ] = None,
    games: Annotated[int, typer.Option(min=1, max=10**9, help="How many games to play.")] = 100,
    effort: Annotated[
        int | None,
        typer.Option(
            min=1, help=f"Work for each search, which is repeatable. Usually {DEFAULT_EFFORT}."
        ),
    ] = None,
    cpu_ms: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, help="Milliseconds of processor time for each search."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**64 - 1, help="Fixes the deals and the bots' luck.")
    ] = None,
    option: Options = None,
    pack_dir: PackDir = None,
) -> None:
    """Play bots against each other, and report how often each wins.

    Each deal is played from every seat. In a cooperative game, each bot plays it alone. With no
    bots named, search plays greedy. mcts is the search that a game would have without its own.
    """
    registry, voice = games_and_voice(pack_dir, SOURCE_LANGUAGE)
    effort = effort or (_UNLIMITED_EFFORT if cpu_ms else DEFAULT_EFFORT)
    budget = Budget(effort, cpu_ms / 1000 if cpu_ms else None)
    seed = int.from_bytes(os.urandom(4)) if seed is None else seed
    try:
        rules = registry.game(game.lower())
        bots = bots or [SEARCH] + [GREEDY] * max(1, rules.players[0] - 1)
        names = [bot if bot == TREE_SEARCH else find_bot(rules, bot) for bot in bots]
        contest = Arena(registry, rules.id, options_in(option, voice), budget, seed)
        played = _play(contest, names, games)
    except Refusal as refusal:
        fail(printable(voice.explain(refusal)))
    if played:
        _report(contest, names, played)
    if len(played) < games:
        fail(f"interrupted after {len(played)} of {games} games", INTERRUPTED)


def _play(contest: Arena, bots: Sequence[str], games: int) -> list[list[Result]]:
    """Ctrl-C keeps the games that were finished."""
    played: list[list[Result]] = []
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with suppress(KeyboardInterrupt), bar:
        task = bar.add_task(" v ".join(bots), total=games)
        for results in islice(contest.rounds(bots), games):
            played.append(results)
            bar.advance(task)
    return played


def _report(contest: Arena, bots: Sequence[str], played: Sequence[Sequence[Result]]) -> None:
    games = len(played)
    figures = ("Wins", "Win rate", "95% interval", "Mean score", "CPU a move")
    table = Table("Bot", *(Column(name, justify="right") for name in figures), box=None)
    for bot, results in zip(bots, zip(*played, strict=True), strict=True):
        wins = sum(result.win for result in results)
        low, high = wilson_interval(wins, games)
        seconds = sum(result.cpu_seconds for result in results)
        moves = max(1, sum(result.moves for result in results))
        table.add_row(
            bot,
            f"{round(wins, 1):.10g}",
            f"{wins / games:.1%}",
            f"{low:.1%} to {high:.1%}",
            f"{mean(result.score for result in results):.1f}",
            f"{seconds / moves * 1000:.1f} ms",
        )
    counted = "1 game" if games == 1 else f"{games} games"
    typer.echo(f"{contest.game_id}: {counted}, seed {contest.seed}")
    Console().print(table)
