"""Opens the stores for `backup` and `restore`, and reports their failures."""

import os
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from rulekeeper.backup.entries import BackupError
from rulekeeper.cli.failure import fail
from rulekeeper.cli.flags import settings_from, variable_of
from rulekeeper.server.stores import open_stores
from rulekeeper.store.interface import Fault, StoreConfigError, StoreUnavailableError
from rulekeeper.store.roles import Stores

File = Annotated[Path, typer.Argument(help="The backup file.", show_default=False)]
RedisUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="The Redis to use, as for `serve`.")
]
DatabaseUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="The PostgreSQL beside it, as for `serve`.")
]
DataDir = Annotated[
    str | None, typer.Option(metavar="DIR", help="The embedded store's folder, as for `serve`.")
]


def contents_in_words(keys: int, tables: bool) -> str:
    what = "reputation, translations and tables" if tables else "reputation and translations"
    return f"{what} ({keys:,} {'key' if keys == 1 else 'keys'})"


@asynccontextmanager
async def opened_stores(
    redis_url: str | None, database_url: str | None, data_dir: str | None, *, for_backup: bool
) -> AsyncIterator[Stores]:
    """A flag outranks the other store's variable, since a migration involves both stores."""
    if data_dir is not None and (redis_url is not None or database_url):
        flag = "--database-url" if redis_url is None else "--redis-url"
        fail(f"give {flag} or --data-dir, not both", exit_code=2)
    inherits_database = redis_url is not None and database_url is None
    if inherits_database and not for_backup and os.environ.get(variable_of("database_url")):
        fail(
            "RULEKEEPER_DATABASE_URL is set, and may not belong with this --redis-url:"
            " give --database-url too, or --database-url='' for none",
            exit_code=2,
        )
    # Nothing is served, and a restore leaves its file as a second copy.
    flags: dict[str, object] = {"allow_anonymous": True, "allow_data_loss": True}
    if redis_url is not None:
        flags |= {"redis_url": redis_url}
    if database_url is not None:
        flags |= {"database_url": database_url or None}
    if data_dir is not None:
        flags |= {"redis_url": None, "database_url": None, "data_dir": data_dir}
    stores = open_stores(settings_from(flags), for_backup=for_backup)
    try:
        yield stores
    finally:
        await stores.close()


@contextmanager
def failures_reported(file_error_prefix: str, outage_advice: str) -> Iterator[None]:
    try:
        yield
    except (BackupError, StoreConfigError) as error:
        fail(error)
    except StoreUnavailableError as error:
        if error.fault is Fault.UNUSABLE:
            fail(error)
        fail(f"the store failed: {str(error).rstrip('.')}. {outage_advice}")
    except sqlite3.DatabaseError as error:
        fail(f"the store is damaged: {error}")
    except OSError as error:
        fail(f"{file_error_prefix}: {error.strerror}")
