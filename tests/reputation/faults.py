"""Makes a real store fail or stall at a chosen commit."""

import asyncio
from contextlib import contextmanager
from itertools import count

from rulekeeper.store.interface import StoreUnavailableError


def _first_key_written(transaction):
    return transaction.writes[0].key.name if transaction.writes else ""


def _is_community_or_table(transaction):
    return _first_key_written(transaction).startswith(("reputation:", "table:"))


@contextmanager
def dying_after(store, commits):
    """Let so many commits through and no more, as if the replica had died. Yields the lost."""
    commit, numbers, lost = store.commit, count(1), []

    async def failing(transaction):
        if _is_community_or_table(transaction) and next(numbers) > commits:
            lost.append(transaction)
            raise StoreUnavailableError("the replica has died")
        return await commit(transaction)

    store.commit = failing
    try:
        yield lost
    finally:
        del store.commit


class Stall:
    """Holds up one call to the store: the first whose arguments pass a test."""

    def __init__(self, store, method, test):
        self.reached, self.go_on = asyncio.Event(), asyncio.Event()
        original = getattr(store, method)

        async def stalling(*arguments):
            if test(*arguments) and not self.reached.is_set():
                self.reached.set()
                await self.go_on.wait()
            return await original(*arguments)

        setattr(store, method, stalling)


def writes_to(player):
    return lambda transaction: _first_key_written(transaction) == f"reputation:player:{player}"
