"""Keeps the API keys in step with their file."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path

import structlog

from rulekeeper.auth.api_keys import ApiKeyError, parse_keys, read_key_file
from rulekeeper.auth.callers import Backend

log = structlog.get_logger()

CHECK_SECONDS = 0.5


async def reload_keys(
    path: Path,
    plain_keys: list[str],
    keys: list[Backend],
    listeners: Sequence[Callable[[list[Backend]], None]],
) -> None:
    """Tell the listeners of each change. A file that cannot be used is reported and ignored."""
    last_text, reported = None, ""
    while True:
        await asyncio.sleep(CHECK_SECONDS)
        try:
            text_before, last_text = last_text, read_key_file(path)
            # A file that is still being written may end halfway through a key, or before its scope.
            if last_text != text_before:
                continue
            if (new_keys := parse_keys(plain_keys, path, last_text)) != keys:
                keys = new_keys
                for listener in listeners:
                    listener(keys)
                log.info("using new API keys", file=str(path), count=len(keys))
            reported = ""
        except ApiKeyError as error:
            if str(error) != reported:
                reported = str(error)
                log.warning("keeping the old API keys", cause=reported)
