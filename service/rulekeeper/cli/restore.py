"""`rulekeeper restore`."""

import asyncio
from typing import Annotated

import typer

from rulekeeper.backup.files import Reader
from rulekeeper.backup.restore import Restore
from rulekeeper.cli.failure import fail
from rulekeeper.cli.store_access import (
    DataDir,
    File,
    RedisUrl,
    contents_in_words,
    failures_reported,
    opened_store,
)


def restore(
    file: File,
    redis_url: RedisUrl = None,
    data_dir: DataDir = None,
    tables: Annotated[
        bool, typer.Option(help="Restore the backup's tables too, or leave the store's alone.")
    ] = True,
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard the data that is in the way.")
    ] = False,
) -> None:
    """Fill a store of either kind from a backup. Stop the service first."""

    async def run(checked: Restore, taken: str) -> None:
        async with opened_store(redis_url, data_dir, snapshot=False) as store:
            restored = await checked.into(store, replace=replace)
        contents = contents_in_words(restored.keys, restored.tables)
        typer.echo(f"Restored {contents}, as of {taken}, into {store.description}.")
        if restored.replaced:
            typer.echo(f"Keys discarded to make way: {restored.replaced:,}.")

    with (
        failures_reported(f"cannot read {file}", "Run the restore again."),
        file.open("rb") as opened,
    ):
        if not opened.seekable():
            fail(f"{file} is a pipe, and a backup is read twice: save it to a file first")
        reader = Reader(opened, str(file))
        taken = f"{reader.header.create_time:%Y-%m-%d %H:%M:%S %Z}"
        asyncio.run(run(Restore(reader, tables=tables), taken))
