"""The entry point."""

import sys
from importlib import import_module
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup, TyperOption
from typer.main import get_command

from rulekeeper.engine.registry import GameLoadError

_COMMANDS = {
    "serve": "serve",
    "play": "play",
    "rules": "rules",
    "link": "link",
    "replay": "replay",
    "backup": "backup",
    "restore": "restore",
    "arena": "arena",
    "protos": "protos",
    "new-game": "new_game",
    "pack": "app",
    "translations": "app",
}
"""Each command is a module of this package. This names its function, or its Typer group."""


def _app_for(first_argument: str) -> typer.Typer:
    """Import only the command that is asked for, so that none waits for another's libraries."""
    app = typer.Typer(
        help="A referee for board games, over gRPC and REST.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(_options)
    asked_for_one = first_argument in (*_COMMANDS, "--version")
    for name, attribute in _COMMANDS.items():
        if name == first_argument or not asked_for_one:
            module = import_module(f"rulekeeper.cli.{name.replace('-', '_')}")
            command = getattr(module, attribute)
            if isinstance(command, typer.Typer):
                app.add_typer(command, name=name)
            else:
                app.command(name)(command)
    return app


def _hide_switch_types(command: Any) -> None:
    """Typer's help shows <bool> beside a switch, as if it took a value."""
    for parameter in command.get_params(typer.Context(command)):
        if isinstance(parameter, TyperOption) and parameter.is_flag:
            parameter.metavar = ""
    if isinstance(command, TyperGroup):
        for subcommand in command.commands.values():
            _hide_switch_types(subcommand)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"rulekeeper {version('rulekeeper')}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None: ...


def main() -> None:
    """Run a command. A mistake in it is reported in one line, without a page of usage."""
    command = get_command(_app_for("".join(sys.argv[1:2])))
    _hide_switch_types(command)
    try:
        sys.exit(command(standalone_mode=False))
    except typer.TyperException as error:
        if message := error.format_message():
            typer.echo(f"rulekeeper: {message}", err=True)
        sys.exit(error.exit_code)
    except GameLoadError as error:
        typer.echo(f"rulekeeper: {error}", err=True)
        sys.exit(1)
    except typer.Abort:
        sys.exit(1)
