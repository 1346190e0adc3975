"""A pool of connections to PostgreSQL, on which no work waits for long."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias, TypeVar
from urllib.parse import parse_qsl, urlsplit

import asyncpg

from rulekeeper.store.interface import Fault, StoreConfigError, StoreUnavailableError

T = TypeVar("T")

if TYPE_CHECKING:  # only the stubs are generic
    Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
else:
    Connection = asyncpg.pool.PoolConnectionProxy

_HOST = r"(?:[\w.%-]*|\[[\w:.%]+\])(?::\d{1,5})?"
_PARAMETER = r"[\w.]+=[^&#@]*"
_URL = re.compile(
    rf"postgres(?:ql)?://(?:[^@/?#\s]*@)?(?P<place>{_HOST}(?:,{_HOST})*(?:/[^@/?#]*)?)"
    rf"(?:\?{_PARAMETER}(?:&{_PARAMETER})*)?"
)
_MISCONFIGURED = (
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.InvalidCatalogNameError,
    asyncpg.UndefinedObjectError,  # a parameter in the URL
    ValueError,  # the same, or a certificate
    OverflowError,  # a port
)
_FAULTS: list[tuple[tuple[type[Exception], ...], Fault]] = [
    ((asyncpg.DiskFullError,), Fault.FULL),
    ((asyncpg.ReadOnlySQLTransactionError, asyncpg.InsufficientPrivilegeError), Fault.READ_ONLY),
    (_MISCONFIGURED, Fault.UNUSABLE),
]
_CANCEL_TIMEOUT = 1.0
_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
_FAILURES = (
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    OSError,
    ValueError,
    OverflowError,
)


def place_of(url: str) -> str:
    """A URL's hosts and database, without its password. Refuses one that could be misread."""
    with suppress(ValueError):  # whose message would quote the password
        if found := _URL.fullmatch(url):
            for name, file in parse_qsl(urlsplit(url).query):
                if name in _FILES and not os.access(file, os.R_OK):
                    raise StoreConfigError(f"cannot read {file}, the database URL's {name}")
            return found["place"]
    raise StoreConfigError(
        "the database URL must look like postgresql://user:password@host:5432/name,"
        " with all but letters and digits in the password percent-encoded"
    )


class Pool:
    """Wraps asyncpg's pool. It connects on first use, and raises only StoreUnavailableError."""

    def __init__(self, url: str, size: int) -> None:
        self._pool = asyncpg.create_pool(
            url,
            min_size=0,
            max_size=size,
            reset=_leave_as_it_is,
            server_settings={"application_name": "rulekeeper"},
        )
        self._running: set[asyncio.Task[object]] = set()

    async def run(self, work: Callable[[Connection], Awaitable[T]], seconds: float) -> T:
        """Cancelling a query costs a connection, so the work goes on if its caller leaves."""
        task = asyncio.create_task(self._run(work, seconds))
        self._running.add(task)
        task.add_done_callback(self._forget)
        return await asyncio.shield(task)

    async def reconnect(self) -> None:
        """Replace every connection, since the URL may lead to another server by now."""
        await self._pool.expire_connections()

    async def close(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
        (await self._pool).terminate()

    async def _run(self, work: Callable[[Connection], Awaitable[T]], seconds: float) -> T:
        connection = None
        try:
            async with asyncio.timeout(seconds):
                await self._pool
                connection = await self._pool.acquire()
                return await work(connection)
        except TimeoutError as error:
            raise StoreUnavailableError("PostgreSQL did not answer in time") from error
        except _FAILURES as error:
            faults = (fault for kinds, fault in _FAULTS if isinstance(error, kinds))
            cause = str(error).partition("\n")[0] or type(error).__name__  # details can quote data
            raise StoreUnavailableError(cause, next(faults, Fault.UNREACHABLE)) from error
        finally:
            # This cancels a query that timed out, or else drops its connection. Only dropping it
            # would leave its process on the server, if that is waiting for a lock or a standby.
            if connection:
                with suppress(*_FAILURES):
                    await self._pool.release(connection, timeout=_CANCEL_TIMEOUT)

    def _forget(self, task: asyncio.Task[object]) -> None:
        self._running.remove(task)
        if not task.cancelled():
            task.exception()  # its caller may have left, and asyncio would log it as unseen


async def _leave_as_it_is(connection: object) -> None:
    """No work changes its session, so asyncpg's reset would only cost a round trip."""
