"""Turns the server's settings into flags, so that each is declared once."""

import inspect
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Annotated, Any

import typer
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from rulekeeper.cli.failure import fail
from rulekeeper.server.settings import ENVIRONMENT_ONLY, Settings

_METAVARS = {"dir": "DIR", "file": "FILE", "url": "URL", "port": "PORT", "limit": "N"}


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def variable_of(name: str) -> str:
    return f"RULEKEEPER_{name.upper()}"


def takes_settings(command: Callable[[Settings], None]) -> Callable[..., None]:
    """Give a command a flag for each setting, and call it with the settings that result."""

    def run(**flags: Any) -> None:
        command(settings_from({name: value for name, value in flags.items() if value is not None}))

    parameters = [
        _parameter(name, field)
        for name, field in Settings.model_fields.items()
        if field.json_schema_extra != ENVIRONMENT_ONLY
    ]
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(run)["__signature__"] = inspect.Signature(parameters)
    return run


def _parameter(name: str, field: FieldInfo) -> inspect.Parameter:
    """Flags stay text, so that they and the variables are checked by the same code."""
    is_switch = field.annotation is bool
    kind = "DURATION" if field.annotation is timedelta else "TEXT"
    option = typer.Option(
        flag_of(name),
        help=f"{field.description} Default: {field.default}."
        if field.default
        else field.description,
        metavar=_METAVARS.get(name.rpartition("_")[2], kind),
        show_default=False,
    )
    annotation = Annotated[bool | None, option] if is_switch else Annotated[str | None, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def settings_from(flags: Mapping[str, Any]) -> Settings:
    try:
        return Settings(**flags)
    except ValidationError as error:
        fault = error.errors()[0]
        message = fault["msg"].removeprefix("Value error, ")
        message = message[0].lower() + message[1:] if message.startswith("Input") else message
        if fault["loc"]:
            name = str(fault["loc"][0])
            message = f"{flag_of(name) if name in flags else variable_of(name)}: {message}"
        fail(message, exit_code=2)
