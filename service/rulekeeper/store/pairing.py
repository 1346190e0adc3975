"""Refuses stores that would hide data: a Redis and a database that do not belong together.

A database has a random id, and the Redis beside it notes that id. A Redis with no note, such as
one that was wiped, can be paired with any database unless it holds what the database should.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from rulekeeper.store.decorator import StoreDecorator
from rulekeeper.store.interface import (
    Fault,
    Key,
    Shape,
    Store,
    StoreStatus,
    StoreUnavailableError,
    Transaction,
)
from rulekeeper.store.roles import ARCHIVE_PREFIX, LASTING_PREFIXES, Stores

T = TypeVar("T")

DATABASE = Key(0, "database")
"""Holds the database's id, in both stores."""
RESTORING = Key(0, "restoring")
"""Exists in each store from a restore's first write to its last."""

_ID = "id"
_CHECK_PERIOD_SECONDS = 2.0
_HOW_TO_MOVE = "`rulekeeper backup` and `rulekeeper restore --replace` move data between stores"


async def require_nothing_hidden(stores: Stores, *, search: bool = True) -> None:
    """Raise the fault UNUSABLE if the stores would hide data. This writes nothing.

    Without `search`, a Redis that is already paired is not searched for misplaced keys.
    """
    live, database = stores.live, stores.database
    await _require_no_restore(live)
    if database and (search or not await _id_in(live)):
        await _require_none_in_redis(stores, LASTING_PREFIXES)
    await _require_own_database(stores)
    if database:
        await _require_no_restore(database)


async def require_no_table_hidden(stores: Stores) -> None:
    """The same, for a restore that replaces only reputation and translations."""
    if stores.database:
        await _require_none_in_redis(stores, [ARCHIVE_PREFIX])
    await _require_own_database(stores)


async def pair(stores: Stores) -> None:
    """Note the database's id in a live store that has none."""
    if stores.database and not await _id_in(stores.live):
        await _set_id_if_absent(stores.database, os.urandom(16).hex().encode())
        await _set_id_if_absent(stores.live, await _id_in(stores.database) or b"")


class CheckedStore(StoreDecorator):
    """The lasting store, which refuses all work until `require_nothing_hidden` has passed.

    A server starts even while a store is down, so the check cannot be left to its start.
    """

    def __init__(self, stores: Stores) -> None:
        super().__init__(stores.lasting)
        self._stores = stores
        self._has_passed = False
        self._mismatch = ""
        self._checking = asyncio.Lock()

    async def check(self) -> None:
        """If a store is down, this raises, and the last verdict stands."""
        try:
            await require_nothing_hidden(self._stores, search=not self._has_passed)
        except StoreUnavailableError as error:
            if error.fault is Fault.UNUSABLE:
                self._has_passed, self._mismatch = False, str(error)
            raise
        await pair(self._stores)
        self._has_passed, self._mismatch = True, ""

    async def run_checks(self) -> None:
        """Run until cancelled. This also pairs a Redis again after it has been wiped."""
        while True:
            await asyncio.sleep(_CHECK_PERIOD_SECONDS)
            with suppress(StoreUnavailableError):
                await self.check()

    async def status(self) -> StoreStatus:
        status = await super().status()
        return status._replace(error=_unusable(self._mismatch)) if self._mismatch else status

    async def _around(self, name: str, operation: Callable[[], Awaitable[T]]) -> T:
        if not self._has_passed:
            await self._check_now()
        return await operation()

    async def _check_now(self) -> None:
        """Callers wait for no store that is known to be down, and for no second search."""
        if self._mismatch:
            raise _unusable(self._mismatch)
        async with self._checking:
            for store in self._stores.each:
                if (error := (await store.status()).error) and error.fault is Fault.UNREACHABLE:
                    raise StoreUnavailableError(str(error))
            if not self._has_passed:
                await self.check()


def _unusable(cause: str) -> StoreUnavailableError:
    return StoreUnavailableError(cause, Fault.UNUSABLE)


async def _require_no_restore(store: Store) -> None:
    if await store.read_all(RESTORING):
        raise _unusable(
            f"a restore into {store.description} has not finished: run `rulekeeper restore` again"
        )


async def _require_none_in_redis(stores: Stores, prefixes: Iterable[str]) -> None:
    if not (stray := await _first_key(stores.live, prefixes)):
        return
    problem = (
        f"{stores.live.description} holds ended tables, players or translations, which a database"
        " would hide"
    )
    try:
        database_is_empty = not await _first_key(stores.lasting, LASTING_PREFIXES)
    except StoreUnavailableError as error:
        raise _unusable(f"{problem}. {stores.lasting.description} failed too: {error}") from None
    if database_is_empty:
        raise _unusable(
            f"{problem}. Stop the servers, run `rulekeeper backup` with --database-url='',"
            " and then `rulekeeper restore --replace` with the database"
        )
    raise _unusable(
        f"{problem}, and {stores.lasting.description} holds others. Check both URLs. If they are"
        " right, a server has used this Redis without the database: stop it, and delete the Redis"
        f" keys that match rulekeeper:*}}:{stray.name.partition(':')[0]}:*"
    )


async def _first_key(store: Store, prefixes: Iterable[str]) -> Key | None:
    for prefix in prefixes:
        async for key in store.walk(Shape.DOCUMENT, prefix):
            return key
    return None


async def _require_own_database(stores: Stores) -> None:
    live, database = stores.live, stores.database
    if not (noted := await _id_in(live)):
        return
    if not database:
        raise _unusable(
            f"the ended tables, players and translations of {live.description} are in a"
            f" database: give its --database-url. {_HOW_TO_MOVE}"
        )
    if noted != await _id_in(database):
        raise _unusable(
            f"{live.description} belongs with another database than {database.description}:"
            f" correct --database-url. {_HOW_TO_MOVE}. To do without the other database's data,"
            f" delete the Redis key rulekeeper:{DATABASE}"
        )


async def _id_in(store: Store) -> bytes | None:
    return (await store.read(DATABASE, _ID))[0]


async def _set_id_if_absent(store: Store, database_id: bytes) -> None:
    transaction = Transaction(DATABASE.shard, even_if_full=True)
    transaction.expect(DATABASE, _ID, None)
    transaction.put(DATABASE, _ID, database_id)
    await store.commit(transaction)
