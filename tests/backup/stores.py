"""Runs the commands, and looks into the stores that they leave."""

import asyncio
from contextlib import asynccontextmanager

from typer.testing import CliRunner

from rulekeeper.backup.entries import entries_in
from rulekeeper.cli.main import _app_for
from rulekeeper.server.lifecycle import open_store
from rulekeeper.server.settings import Settings
from rulekeeper.store.interface import Key, Transaction

PROFILE = Key(1, "reputation:player:太郎")
RECORDS = Key(2, "translation:records:fr")
TABLE = Key(3, "table:one")


async def rulekeeper(*words, fails=False, env=None, **store):
    """Return all that a command prints."""
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in store.items()]
    arguments = [*map(str, words), *flags]
    result = await asyncio.to_thread(
        CliRunner().invoke, _app_for(words[0]), arguments, env=env, catch_exceptions=False
    )
    assert bool(result.exit_code) == fails, result.output
    return result.output


@asynccontextmanager
async def opened(**settings):
    store = open_store(Settings(**settings))
    try:
        yield store
    finally:
        await store.close()


async def fill(settings, value=b"\x00\xff\r\n"):
    async with opened(**settings) as store:
        for key in (PROFILE, RECORDS, TABLE):
            transaction = Transaction(key.shard)
            transaction.put(key, "名前", value)
            transaction.put(key, "empty", b"")
            transaction.add(Key(key.shard, f"{key.name}:index"), value.hex())
            await store.commit(transaction)


async def contents(settings):
    async with opened(**settings) as store:
        return {e.key: e.fields or e.members async for e in entries_in(store, tables=True)}
