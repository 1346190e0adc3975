"""`rulekeeper rules`."""

from typing import Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from rulekeeper.cli.failure import fail
from rulekeeper.cli.wording import Language, PackDir, games_and_voice, open_console, printable, say
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.drawing.text_layout import wrap
from rulekeeper.engine.game import Game
from rulekeeper.engine.how_to_play import choice_names, describe_option, how_to_play
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry

_MAX_COLUMNS = 100
_BULLET = "  - "


def rules(
    game: Annotated[str, typer.Argument(help="The game's id.")],
    pack_dir: PackDir = None,
    language: Language = "",
) -> None:
    """Explain how to play a game, and list its options."""
    registry, voice = games_and_voice(pack_dir, language)
    try:
        found = registry.game(game.lower())
    except Refusal as refusal:
        fail(printable(voice.explain(refusal)), exit_code=2)
    console = open_console()
    print_rules(console, registry, found, voice)
    if options := registry.options(found):
        _print_section(console, say(voice, "rules.options"), [])
    for option in options:
        _print_paragraph(
            console, f"{option.name}: {describe_option(found, option, voice)}", _BULLET
        )
        for choice, name in choice_names(registry, found, option, voice).items():
            shown = choice if name == choice else f"{choice}: {name}"
            if choice == option.default:
                shown = say(voice, "rules.default", choice=shown)
            _print_paragraph(console, shown, " " * 6)


def print_rules(console: Console, registry: Registry, game: Game[Any, Any], voice: Voice) -> None:
    _print_section(console, voice.say(f"{game.id}.name"), [voice.say(f"{game.id}.description")])
    for section in how_to_play(registry, game, voice):
        _print_section(console, section.title, section.paragraphs)
    _print_section(console, say(voice, "rules.notation"), [voice.say(f"{game.id}.notation")])
    for example in game.notation.examples:
        _print_paragraph(console, example, " " * 4)


def _print_section(console: Console, title: str, paragraphs: list[str]) -> None:
    console.print(Text(f"\n{printable(title)}", "bold"), soft_wrap=True)
    for paragraph in paragraphs:
        _print_paragraph(console, paragraph, _BULLET if len(paragraphs) > 1 else "  ")


def _print_paragraph(console: Console, text: str, lead: str) -> None:
    width = max(1, min(console.width, _MAX_COLUMNS) - len(lead))
    for number, row in enumerate(wrap(text, width)):
        console.print(Text((" " * len(lead) if number else lead) + row), soft_wrap=True)
