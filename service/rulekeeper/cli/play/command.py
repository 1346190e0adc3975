"""Turns the command's flags into a session."""

import signal
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from rulekeeper.bots import Budget, find_bot
from rulekeeper.cli.failure import INTERRUPTED, fail
from rulekeeper.cli.game_options import Options, options_in
from rulekeeper.cli.play.autosave import Autosaver
from rulekeeper.cli.play.keyboard import Keyboard, PipedInput
from rulekeeper.cli.play.screen import Screen
from rulekeeper.cli.play.session import Session
from rulekeeper.cli.record_files import STANDARD_INPUT, replay_file
from rulekeeper.cli.wording import Language, PackDir, games_and_voice, printable, say
from rulekeeper.engine.budget import DEFAULT_EFFORT
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.records.headers import header_for
from rulekeeper.records.recorder import Recorder

HUMAN = "human"


def _flag(metavar: str, text: str, **limits: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False, **limits)


def play(
    game: Annotated[str, typer.Argument(help="Such as lits.", show_default=False)] = "",
    players: Annotated[int | None, _flag("N", "How many play. Default: the fewest.", min=1)] = None,
    seats: Annotated[
        str, _flag("LIST", "Who takes the first seats, as in human,human,greedy. Default: human.")
    ] = "",
    bot: Annotated[
        str, _flag("NAME", "The bot in every other seat. Default: the game's strongest.")
    ] = "",
    effort: Annotated[
        int,
        typer.Option(min=1, metavar="N", help="How long search thinks, in about a millisecond."),
    ] = DEFAULT_EFFORT,
    option: Options = None,
    seed: Annotated[
        int | None, _flag("N", "Repeats the deal, and the bots' choices.", min=0, max=2**64 - 1)
    ] = None,
    resume: Annotated[Path | None, _flag("FILE", "Go on from a record.")] = None,
    save: Annotated[
        Path | None, _flag("FILE", "A new file to save to. Default: GAME-1.txt.")
    ] = None,
    pack_dir: PackDir = None,
    language: Language = "",
) -> None:
    """Play against bots or at one keyboard. The game is saved as you go."""
    registry, voice = games_and_voice(pack_dir, language)
    named = [name.strip().lower() for name in seats.split(",")] if seats else []
    try:
        if resume is None:
            options = options_in(option, voice)
            recorder = _new_game(registry, voice, game.lower(), players, named, options, seed)
        else:
            recorder = replay_file(resume, registry, voice)
            fixed = {
                "GAME": game.lower() not in ("", recorder.header.game),
                "--players": players is not None,
                "--option": bool(option),
                "--seed": seed is not None,
            }
            if flag := next(filter(fixed.get, fixed), None):
                fail(say(voice, "play.fixed_by_record", flag=flag), exit_code=2)
        if len(named) > len(recorder.match.seats):
            fail(say(voice, "play.too_many_seats", players=len(recorder.match.seats)), exit_code=2)
        if not recorder.over:
            _take_seats(recorder, named or ([] if resume else [HUMAN]), bot)
            if recorder.over:
                fail(say(voice, "play.needs_a_person"), exit_code=2)
    except Refusal as refusal:
        fail(printable(voice.explain(refusal)), exit_code=2)

    screen = Screen(voice.knowing(recorder.match.texts))
    saver = Autosaver(screen, recorder)
    if resume and resume != STANDARD_INPUT and save in (None, resume):
        saver.adopt(resume)
    if save and not saver.file and (problem := saver.save_as(save, recorder)):
        fail(problem)
    _run(Session(registry, recorder, screen, _keyboard(screen), saver, Budget(effort)), saver)


def _run(session: Session, saver: Autosaver) -> None:
    try:
        session.run()
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
    finally:
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            saved = saver.finish(session.recorder)
        finally:
            signal.signal(signal.SIGINT, handler)
    if not saved:
        raise typer.Exit(1)


def _new_game(
    registry: Registry,
    voice: Voice,
    game: str,
    players: int | None,
    named: list[str],
    options: dict[str, str],
    seed: int | None,
) -> Recorder:
    if not game:
        games = ", ".join(each.id for each in registry.games)
        fail(say(voice, "play.which_game", games=games), exit_code=2)
    players = players or max(len(named), registry.game(game).players[0])
    opening = new_match(registry, game, players, seed, options)
    header = header_for(opening.match, opening.options, seed)
    return Recorder(header, opening.match, opening.events)


def _take_seats(recorder: Recorder, named: list[str], bot: str) -> None:
    """Write the bots into the header. With no seats named, the header's bots keep their seats."""
    game = recorder.match.game
    find_bot(game, bot)
    if named:
        seated = dict.fromkeys(recorder.match.seats, bot) | dict(enumerate(named, 1))
    else:
        seated = {seat: bot or name for seat, name in recorder.header.bots.items()}
    bots = {seat: find_bot(game, name or bot) for seat, name in seated.items() if name != HUMAN}
    recorder.header = replace(recorder.header, bots=bots)


def _keyboard(screen: Screen) -> Keyboard:
    if not (sys.stdin.isatty() and screen.is_terminal):
        return PipedInput(screen)
    from rulekeeper.cli.play.prompt import Prompt  # slow to import, and of no use to a pipe

    return Prompt(screen.voice)
