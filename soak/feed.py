"""Follows the change feed, as a backend would."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from harness.programs import WAIT_TIMEOUT
from rulekeeper_client import AsyncClient, RulekeeperError
from soak.evidence import Evidence


@asynccontextmanager
async def following_the_feed(client: AsyncClient, evidence: Evidence) -> AsyncIterator[None]:
    """The block must audit the tables. The reader then gets some time to catch up with them."""

    async def follow() -> None:
        try:
            async for page in client.watch_changes():
                for table in page.tables:
                    evidence.changes.setdefault(table.id, []).append(table.etag)
        except RulekeeperError as error:
            evidence.errors.append(f"the feed: a client got {error}")

    def has_caught_up() -> bool:
        tables = [each.outcome.export.table for each in evidence.tables if each.outcome]
        return all(table.etag in evidence.changes.get(table.id, ()) for table in tables)

    following = asyncio.create_task(follow())
    try:
        yield
        with suppress(TimeoutError):
            async with asyncio.timeout(WAIT_TIMEOUT):
                while not (has_caught_up() or following.done()):
                    await asyncio.wait([following], timeout=0.1)
    finally:
        following.cancel()
