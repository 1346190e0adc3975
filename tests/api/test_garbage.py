"""A refused call frees its request at once, since the server seldom collects cycles."""

import gc

import pytest

from rulekeeper.api.dispatcher import CallFailedError
from rulekeeper.engine.refusals import Refusal
from tests.support.client import Refused
from tests.support.tables import LITS, open_table

CALLS = 20


async def refuse_each_kind(site, table, state):
    illegal = {"notation": "swap"}
    for call in (
        lambda: site.api.apply_moves(state=state, moves=[illegal]),
        lambda: site.api.render(state=state, seat=9),  # on another thread
        lambda: table.render_table(seat=9),
        lambda: table.play_move(move=illegal),
        lambda: site.api.watch_table(table_id="missing").next(),
    ):
        with pytest.raises(Refused):
            await call()
    await site.api.batch_apply_moves(requests=[{"state": state, "moves": [illegal]}] * 40)
    for path in f"/v1/tables/{table.id}:playMove", "/v1/tables", "/v1/missing":
        for body in '{"move": {"notation": "swap"}}', "{":
            assert (await site.http.post(path, content=body)).is_client_error
    stream = site.api.play_table()
    await stream.send(play={"table_id": table.id, "move": illegal})
    assert (await stream.next()).HasField("error")
    stream.call.cancel()


async def test_refusals_leave_no_cycles(site):
    table, state = await open_table(site.api), (await site.api.new_game(**LITS)).state
    gc.collect()
    gc.disable()
    try:
        for _ in range(CALLS):
            await refuse_each_kind(site, table, state)
        left = [each for each in gc.get_objects() if isinstance(each, Refusal | CallFailedError)]
    finally:
        gc.enable()
    assert len(left) < CALLS, {str(each) for each in left}
