"""Ends a command with a one-line error and an exit code."""

import signal
from typing import NoReturn

import typer

INTERRUPTED = 128 + signal.SIGINT
"""The exit code after Ctrl-C."""


def fail(message: object, exit_code: int = 1) -> NoReturn:
    typer.echo(f"rulekeeper: {message}", err=True)
    raise typer.Exit(exit_code)
