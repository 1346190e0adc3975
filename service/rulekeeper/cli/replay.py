"""`rulekeeper replay`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from rulekeeper.cli.record_files import replay_file
from rulekeeper.cli.standings import print_standings
from rulekeeper.cli.wording import Language, PackDir, games_and_voice, open_console, say


def replay(
    file: Annotated[Path, typer.Argument(help="The record, or - for standard input.")],
    pack_dir: PackDir = None,
    language: Language = "",
) -> None:
    """Check a game record, and print its score or its first illegal line."""
    registry, voice = games_and_voice(pack_dir, language)
    recorder = replay_file(file, registry, voice)
    game = voice.say(f"{recorder.match.game.id}.name")
    console = open_console()
    console.print(Text(say(voice, "record.sound", game=game, moves=len(recorder.moves))))
    print_standings(console, recorder, voice)
