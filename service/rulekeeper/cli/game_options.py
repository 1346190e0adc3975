"""The flag `--option NAME=VALUE`."""

from typing import Annotated

import typer

from rulekeeper.cli.failure import fail
from rulekeeper.cli.wording import say
from rulekeeper.engine.catalogue import Voice

Options = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="An option of the game.", show_default=False),
]


def options_in(pairs: list[str] | None, voice: Voice) -> dict[str, str]:
    options = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            fail(say(voice, "play.option_form", option=pair), exit_code=2)
        options[name.strip()] = value
    return options
