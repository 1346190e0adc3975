"""Makes a real store fail or stall at a chosen commit."""

import asyncio
from contextlib import contextmanager
from functools import partial
from itertools import count

from rulekeeper.store.interface import StoreUnavailableError


def _first_key_written(transaction):
    return transaction.writes[0].key.name if transaction.writes else ""


def _is_community_or_table(transaction):
    return _first_key_written(transaction).startswith(("reputation:", "table:"))


@contextmanager
def dying_after(site, commits, counts=_is_community_or_table):
    """Let so many commits through and no more, as if the replica had died. Yields the lost."""
    numbers, lost = count(1), []

    async def failing(commit, transaction):
        if counts(transaction) and next(numbers) > commits:
            lost.append(transaction)
            raise StoreUnavailableError("the replica has died")
        return await commit(transaction)

    for store in site.stores:
        store.commit = partial(failing, store.commit)
    try:
        yield lost
    finally:
        for store in site.stores:
            del store.commit


class Stall:
    """Holds up one call to the store: the first whose arguments pass a test."""

    def __init__(self, site, method, test):
        self.reached, self.go_on = asyncio.Event(), asyncio.Event()

        async def stalling(original, *arguments):
            if test(*arguments) and not self.reached.is_set():
                self.reached.set()
                await self.go_on.wait()
            return await original(*arguments)

        for store in site.stores:
            setattr(store, method, partial(stalling, getattr(store, method)))


def writes_to(player):
    return lambda transaction: _first_key_written(transaction) == f"reputation:player:{player}"
