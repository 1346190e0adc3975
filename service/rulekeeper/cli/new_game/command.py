"""Checks a new game's name, and fills in the files under template/ with it."""

import keyword
import re
import shlex
from importlib.metadata import entry_points, version
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from rulekeeper.cli.failure import fail
from rulekeeper.engine.registry import ENTRY_POINT_GROUP

_TEMPLATE = Path(__file__).with_name("template")
_SUFFIX = ".in"
_MAX_NAME_LENGTH = 32
_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_RESERVED = {
    *("api", "cli", "engine", "frontend", "reputation", "table", "translation", "web"),
    *("proto", "src", "tests"),
}
"""The scopes of the service's own messages, and the new package's own folders."""


def new_game(
    name: Annotated[Path, typer.Argument(help="The folder to write, and so the game's id.")],
) -> None:
    """Write a small, working game as a package, for you to turn into your own."""
    game_id = name.name.lower()
    if problem := _problem_with(game_id):
        fail(f"a game cannot be called {name.name!r}: {problem}", exit_code=2)
    try:
        if name.exists() and any(name.iterdir()):
            fail(f"{name} is not empty, so nothing was written")
        _write(name, game_id)
    except OSError as error:
        fail(f"{name} cannot be written: {error.strerror}")

    folder = shlex.quote(str(name) if name.is_absolute() else f"./{name}")
    typer.echo(f"Wrote the game {game_id}. To install, test and play it:\n")
    for command in f"pip install --editable {folder} pytest", f"pytest {folder}":
        typer.echo(f"  {command}")
    typer.echo(f"  rulekeeper play {game_id}")


def _problem_with(game_id: str) -> str:
    package = game_id.replace("-", "_")
    if not _NAME.fullmatch(game_id) or len(game_id) > _MAX_NAME_LENGTH:
        return (
            f"use up to {_MAX_NAME_LENGTH} ASCII letters, digits and hyphens, and begin with"
            " a letter, as in love-letter"
        )
    if game_id in entry_points(group=ENTRY_POINT_GROUP).names:
        return "an installed game has that id"
    if game_id in _RESERVED or keyword.iskeyword(package):
        return f"that name is reserved. Try {game_id}-game"
    # The new folder itself may be found, as a namespace package with no origin.
    if (module := find_spec(package)) and (module.origin or not Path(package).is_dir()):
        return f"Python already has a module of that name. Try {game_id}-game"
    return ""


def _write(folder: Path, game_id: str) -> None:
    words = re.split("[-_]", game_id)
    values = {
        "ID": game_id,
        "PACKAGE": "_".join(words),
        "CLASS": "".join(map(str.capitalize, words)) + "Game",
        "TITLE": " ".join(map(str.capitalize, words)),
        "VERSION": version("rulekeeper"),
    }
    for source in _TEMPLATE.rglob(f"*{_SUFFIX}"):
        path = source.relative_to(_TEMPLATE).as_posix().removesuffix(_SUFFIX)
        target = folder / path.replace("PACKAGE", values["PACKAGE"]).replace("DOT_", ".")
        target.parent.mkdir(parents=True, exist_ok=True)
        text = re.sub(r"@([A-Z]+)@", lambda name: values[name[1]], source.read_text("utf-8"))
        target.write_text(text, "utf-8")
