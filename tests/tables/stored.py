"""Rewrites a stored table, to make it as an earlier release would have left it."""

import os
from contextlib import asynccontextmanager
from copy import deepcopy

from rulekeeper.tables.archive import Change
from rulekeeper.tables.table import Table


@asynccontextmanager
async def stored_record(site, table_id):
    archive = site.server.tables.archive
    before = await archive.load(table_id)
    record = deepcopy(before.record)
    yield record
    after = Table(record, os.urandom(8), before.constants)
    assert await archive.commit(Change(before, after, None), "", None)
