"""`rulekeeper restore`."""

import asyncio
from typing import Annotated

import typer

from rulekeeper.backup.files import Reader
from rulekeeper.backup.restore import Restore
from rulekeeper.cli import store_access
from rulekeeper.cli.failure import fail


def restore(
    file: store_access.File,
    redis_url: store_access.RedisUrl = None,
    database_url: store_access.DatabaseUrl = None,
    data_dir: store_access.DataDir = None,
    tables: Annotated[
        bool, typer.Option(help="Restore the backup's tables too, or leave the store's alone.")
    ] = True,
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard the data that is in the way.")
    ] = False,
) -> None:
    """Fill stores of any kind from a backup. Stop the service first."""

    async def run(checked: Restore, taken: str) -> None:
        async with store_access.opened_stores(
            redis_url, database_url, data_dir, for_backup=False
        ) as stores:
            restored = await checked.into(stores, replace=replace)
        contents = store_access.contents_in_words(restored.keys, restored.tables)
        typer.echo(f"Restored {contents}, as of {taken}, into {stores.description}.")
        if restored.replaced:
            typer.echo(f"Keys discarded to make way: {restored.replaced:,}.")

    with (
        store_access.failures_reported(f"cannot read {file}", "Run the restore again."),
        file.open("rb") as opened,
    ):
        if not opened.seekable():
            fail(f"{file} is a pipe, and a backup is read twice: save it to a file first")
        reader = Reader(opened, str(file))
        taken = f"{reader.header.create_time:%Y-%m-%d %H:%M:%S %Z}"
        asyncio.run(run(Restore(reader, tables=tables), taken))
