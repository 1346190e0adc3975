"""Localises the output of the commands that players use, and makes it safe to print."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from rulekeeper.cli.failure import fail
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.packs.faults import PackError
from rulekeeper.engine.registry import Registry

Language = Annotated[
    str,
    typer.Option(
        metavar="TAG", show_default=False, help="Such as en or ja. Default: the system's locale."
    ),
]
PackDir = Annotated[
    Path | None,
    typer.Option(
        envvar="RULEKEEPER_PACK_DIR", metavar="DIR", help="A folder of your own packs to offer."
    ),
]

_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def games_and_voice(pack_dir: Path | None, language: str) -> tuple[Registry, Voice]:
    try:
        registry = Registry.installed(pack_dir)
    except PackError as error:
        fail(error)
    registry.catalogue.add_package("rulekeeper.cli", "cli")
    locales = language or next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), "")
    tags = (locale.partition(".")[0].partition("@")[0] for locale in locales.split(":"))
    return registry, registry.catalogue.voice(",".join(tags))


def open_console() -> Console:
    """Standard output, where a character that its encoding lacks is escaped, not fatal."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    return Console()


def say(voice: Voice, key: str, /, **params: object) -> str:
    """Translate one of the command line's own messages."""
    return printable(voice.say(f"cli.{key}", params))


def printable(text: str) -> str:
    """Escape control characters, which text from a file or a pack might hold."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\u00a0\u3000" else ascii(c)[1:-1] for c in text)
