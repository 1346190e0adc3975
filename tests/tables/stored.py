"""Rewrites a stored table, to make it as an earlier release would have left it."""

import os
from contextlib import asynccontextmanager
from copy import deepcopy

from rulekeeper.tables.model.table import Table
from rulekeeper.tables.persistence.repository import Change


@asynccontextmanager
async def stored_record(site, table_id):
    before = await site.repository.load(table_id)
    data = deepcopy(before.data)
    yield data
    after = Table(data, os.urandom(8), before.open_state)
    assert await site.repository.commit(Change(before, after, None))
