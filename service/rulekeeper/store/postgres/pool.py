"""A pool of connections to PostgreSQL, on which no work waits for long."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeAlias, TypeVar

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
_FAULTS: list[tuple[tuple[type[Exception], ...], Fault]] = [
    ((asyncpg.DiskFullError,), Fault.FULL),
    ((asyncpg.ReadOnlySQLTransactionError, asyncpg.InsufficientPrivilegeError), Fault.READ_ONLY),
    ((OSError,), Fault.UNREACHABLE),  # a certificate's fault is a ValueError too
    ((ValueError, OverflowError), Fault.UNUSABLE),  # a parameter or a port in the URL
]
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
    if found := _URL.fullmatch(url):
        return found["place"]
    raise StoreConfigError(
        "the database URL must look like postgresql://user:password@host:5432/name,"
        " with any @ / ? # or space in the password percent-encoded"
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
        try:
            async with asyncio.timeout(seconds):
                await self._pool
                async with self._pool.acquire() as connection:
                    try:
                        return await work(connection)
                    except asyncio.CancelledError:
                        # Or giving it back would wait for a server that may never answer.
                        connection.terminate()
                        raise
        except TimeoutError as error:
            raise StoreUnavailableError("PostgreSQL did not answer in time") from error
        except _FAILURES as error:
            faults = (fault for kinds, fault in _FAULTS if isinstance(error, kinds))
            cause = str(error).partition("\n")[0] or type(error).__name__  # details can quote data
            raise StoreUnavailableError(cause, next(faults, Fault.UNREACHABLE)) from error

    def _forget(self, task: asyncio.Task[object]) -> None:
        self._running.remove(task)
        if not task.cancelled():
            task.exception()  # its caller may have left, and asyncio would log it as unseen


async def _leave_as_it_is(connection: object) -> None:
    """No work changes its session, so asyncpg's reset would only cost a round trip."""
