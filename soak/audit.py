"""Reads back what the service holds, once the faults have stopped."""

import asyncio
import time
from collections.abc import Iterator

from harness.programs import WAIT_TIMEOUT
from rulekeeper_client import AsyncClient, RefusedError
from rulekeeper_client import messages as m
from soak.evidence import Evidence, Listing, Outcome, TableHistory
from soak.load import PLAYERS
from soak.stores import Stores

_MOVES_A_CALL = 1000
_TABLES_A_PAGE = 25
_READERS = 4


async def audit(client: AsyncClient, stores: Stores, evidence: Evidence) -> None:
    """Every game must have ended.

    The live store drains first, so each table is read from the archive. A table leaves only after
    its report, so the profiles are final too.
    """
    evidence.live_traces = await _drain(stores, [history.id for history in evidence.tables])
    unread = iter(evidence.tables)
    await asyncio.gather(*(_read_outcomes(client, unread) for _ in range(_READERS)))
    evidence.listings.append(await read_listing(client))
    evidence.game_rows = await asyncio.to_thread(stores.game_rows)
    await _read_reputations(client, evidence)


async def read_listing(client: AsyncClient) -> Listing:
    start = time.time()
    return Listing(start, [table.id for table in await read_tables(client)])


async def read_tables(client: AsyncClient) -> list[m.Table]:
    tables: list[m.Table] = []
    token = ""
    while True:
        page = await client.list_tables(page_size=_TABLES_A_PAGE, page_token=token)
        tables += page.tables
        if not (token := page.next_page_token):
            return tables


async def _drain(stores: Stores, table_ids: list[str]) -> dict[str, str]:
    """Wait for the tables to leave the live store, and return the traces of any that do not."""
    deadline = time.monotonic() + WAIT_TIMEOUT
    while True:
        traces = await asyncio.to_thread(stores.live_traces, table_ids)
        if not traces or time.monotonic() > deadline:
            return traces
        await asyncio.sleep(0.5)


async def _read_outcomes(client: AsyncClient, histories: Iterator[TableHistory]) -> None:
    for history in histories:
        history.outcome = await _read_outcome(client, history.id)


async def _read_outcome(client: AsyncClient, table_id: str) -> Outcome | None:
    try:
        export = await client.export_table(table_id)
    except RefusedError as refusal:
        if refusal.code != "NOT_FOUND":
            raise
        return None
    log = [entry async for entry in client.watch_table(table_id, after_version=0)]
    return Outcome(log, export, await _replay(client, export))


async def _replay(client: AsyncClient, export: m.ExportTableResponse) -> m.GameState | None:
    state = export.initial_state
    try:
        for start in range(0, len(export.moves), _MOVES_A_CALL):
            moves = export.moves[start : start + _MOVES_A_CALL]
            state = (await client.apply_moves(state=state, moves=moves)).state
    except RefusedError:
        return None
    return state


async def _read_reputations(client: AsyncClient, evidence: Evidence) -> None:
    evidence.profiles = [(await client.get_reputation(name)).reputation for name in PLAYERS]
    evidence.thumbs = [
        thumb
        for name in PLAYERS
        for thumb in (await client.list_thumbs(player_id=name, page_size=len(PLAYERS))).thumbs
    ]
