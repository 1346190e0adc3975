"""`rulekeeper backup`."""

import asyncio
from typing import Annotated

import typer

from rulekeeper.backup.save import save
from rulekeeper.cli import store_access


def backup(
    file: store_access.File,
    redis_url: store_access.RedisUrl = None,
    data_dir: store_access.DataDir = None,
    tables: Annotated[
        bool | None,
        typer.Option(
            help="Insist on live tables, or leave them out. With neither, they are left out"
            " only if Redis changes while it is read.",
            show_default=False,
        ),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an earlier backup.")
    ] = False,
) -> None:
    """Copy reputation, translations and live tables to a file. The service may keep running."""

    async def run() -> None:
        async with store_access.opened_store(redis_url, data_dir, snapshot=True) as store:
            saved = await save(store, file, tables=tables, overwrite=overwrite)
        contents = store_access.contents_in_words(saved.keys, saved.tables)
        typer.echo(f"Saved {contents} from {store.description} to {file}.")
        if tables is None and not saved.tables:
            typer.echo(
                "Tables were left out, because the store changed while it was read."
                " To take them too, stop every replica first.",
                err=True,
            )
        if not saved.consistent:
            typer.echo("Changes made during the backup may be missing, or in it in part.", err=True)

    with store_access.failures_reported(f"cannot write {file}", "No backup was written."):
        asyncio.run(run())
