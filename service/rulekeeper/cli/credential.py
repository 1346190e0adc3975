"""The credential of the commands that call a server."""

import os

from rulekeeper.cli.failure import fail

TOKEN_VARIABLE = "RULEKEEPER_TOKEN"


def read_token() -> str | None:
    """The API key or token in the environment, if there is one."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (token.isascii() and token.isprintable()):
        fail(f"{TOKEN_VARIABLE} holds a character that no API key or token has", 2)
    return token or None
