"""Writes the tree of .proto files, and leaves every other file in its folder alone."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from rulekeeper.cli.failure import fail
from rulekeeper.cli.protos.sources import client_sources
from rulekeeper.engine.packs.faults import PackError
from rulekeeper.engine.registry import Registry


def protos(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Where to write. It is created if need be.")
    ],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace files that differ, as after an upgrade.")
    ] = False,
) -> None:
    """Write the .proto files that a client needs, for buf or protoc.

    They are the API's, every installed game's, and Google's annotations and error details.
    """
    try:
        registry = Registry.installed()
    except PackError as error:
        fail(error)
    sources = {folder / name: source for name, source in client_sources(registry).items()}
    try:
        _write(sources, overwrite=overwrite)
    except OSError as error:
        fail(f"cannot write {error.filename or folder}: {error.strerror}")
    games = ", ".join(game.id for game in registry.games)
    typer.echo(f"{folder} has the {len(sources)} proto files of the API and its games: {games}.")


def _write(sources: Mapping[Path, bytes], *, overwrite: bool) -> None:
    """Every file is checked before the first is written, so that a refusal changes nothing."""
    changed = [path for path, source in sources.items() if _content_of(path) != source]
    taken = [path for path in changed if path.exists() or path.is_symlink()]
    if taken and not overwrite:
        others = f", as do {len(taken) - 1} more" if taken[1:] else ""
        fail(f"{taken[0]} has other content{others}. To replace such files, pass --overwrite")
    for path in changed:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Writing in place would also change the file at the other end of a link.
        path.unlink(missing_ok=True)
        path.write_bytes(sources[path])


def _content_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
