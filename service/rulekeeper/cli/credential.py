"""The credential of the commands that call a server."""

import os

from rulekeeper.cli.failure import fail

TOKEN_VARIABLE = "RULEKEEPER_TOKEN"


def authorization() -> dict[str, str]:
    """The header that carries it, if there is one."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (token.isascii() and token.isprintable()):
        fail(f"{TOKEN_VARIABLE} holds a character that no API key or token has", 2)
    return {"authorization": f"Bearer {token}"} if token else {}
