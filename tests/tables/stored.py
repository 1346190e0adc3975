"""Looks at stored tables, and rewrites one as an earlier release would have left it."""

import os
from contextlib import asynccontextmanager
from copy import deepcopy

from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence.table_store import Change
from tests.support.stores import contents_of


@asynccontextmanager
async def stored_record(site, table_id):
    before = await site.repository.load(table_id)
    data = deepcopy(before.data)
    yield data
    after = Table(data, os.urandom(8), before.open_state)
    assert await site.repository.commit(Change(before, after, None))


async def table_keys(site, *stores):
    """The names of the keys that exist only for particular tables or tokens."""
    others = ("reputation:", "translation:", "archive:fences", "database", "pulse", "feed:")
    keys = [key for store in stores or site.stores for key in await contents_of(store)]
    return {key.name for key in keys if not key.name.startswith(others)}
