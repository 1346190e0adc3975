"""Reads back, through the API, what the service holds once the faults have stopped."""

import asyncio
import time

from rulekeeper_client import AsyncClient, RefusedError
from rulekeeper_client import messages as m
from soak.checks import reputations_add_up
from soak.evidence import Evidence, Outcome
from soak.load import PLAYERS

_MOVES_A_CALL = 1000
_REPORT_TIMEOUT = 15


async def read_outcome(client: AsyncClient, table_id: str) -> Outcome | None:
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


async def read_reputations(client: AsyncClient, evidence: Evidence) -> None:
    """A game may reach its profiles a few seconds after its end, so a shortfall is read again."""
    deadline = time.monotonic() + _REPORT_TIMEOUT
    while True:
        evidence.profiles = [(await client.get_reputation(name)).reputation for name in PLAYERS]
        evidence.thumbs = [
            thumb
            for name in PLAYERS
            for thumb in (await client.list_thumbs(player_id=name, page_size=len(PLAYERS))).thumbs
        ]
        if not any(reputations_add_up(evidence)) or time.monotonic() > deadline:
            return
        await asyncio.sleep(1)
