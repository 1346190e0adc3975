"""A token's export does not give away a deal that other tables may share."""

import pytest

from tests.support.client import refused
from tests.support.playing import start
from tests.support.tables import open_table, seated
from tests.tables.stored import stored_record

GUEST = {"guest": True}


async def forget_deal_source(site, table):
    async with stored_record(site, table.id) as record:
        record.ClearField("deal_source")


def holds_deal(export):
    fields = {line.partition(":")[0] for line in export.record.splitlines()}
    parts = {
        export.HasField("state"),
        export.HasField("initial_state"),
        bool(fields & {"seed", "key", "state"}),
    }
    [held] = parts
    return held


@pytest.mark.parametrize("game", ["lits", "tenpenny", "injawara"])
@pytest.mark.parametrize("chosen", ["seed", "state"])
async def test_a_token_gets_the_moves_but_not_a_deal_that_the_backend_chose(
    embedded_site, game, chosen
):
    site = embedded_site
    deal = {"seed": 0} if chosen == "seed" else {"state": start(game, players=2).state()}
    table = await open_table(site.api, game=game, seats=seated("ann", "bob"), **deal)
    await table.play_any(1)
    await table.resign(seat=1)
    if game == "injawara":
        await table.resign(seat=2)
    whole = await table.export_table()
    assert holds_deal(whole)
    assert (await site.api.verify_record(record=whole.record)).valid

    spectator = site.api.holding((await table.issue_spectator_token()).token)
    for holder in (table.seat(1), table.at(await site.player("bob")), table.at(spectator)):
        export = await holder.export_table()
        assert not holds_deal(export)
        assert (export.moves, export.table) == (whole.moves, whole.table)
        assert export.record.splitlines() == [
            line for line in whole.record.splitlines() if not line.startswith(("key:", "state:"))
        ]
        seen = [
            export,
            await holder.render_table(),
            *await holder.watch_table(after_version=0).rest(),
        ]
        key = whole.state.random.key.encode()
        assert not any(key in message.SerializeToString() for message in seen)
    with refused("INVALID_ARGUMENT", "RECORD_NEEDS_SEED"):
        await site.api.verify_record(record=export.record)


async def test_a_token_gets_a_deal_that_nobody_chose(site):
    table = await open_table(site.api, game="tenpenny")
    await table.resign(seat=1)
    assert holds_deal(export := await table.seat(2).export_table())
    assert export == await table.export_table()


@pytest.mark.parametrize("seats", [[], seated("ann", "bob"), [*seated("ann"), GUEST]], ids=str)
async def test_a_backends_table_with_no_noted_source_keeps_its_deal(site, seats):
    table = await open_table(site.api, game="tenpenny", seed=1, seats=seats, request_id="create")
    await table.issue_seat_token(seat=1, request_id="seat")
    if seats:
        ann = table.at(await site.player("ann"))
        for revoke in (True, False):
            await ann.issue_spectator_token(revoke_others=revoke, request_id=str(revoke))
    await table.resign(seat=1, request_id="resign")
    await forget_deal_source(site, table)
    assert not holds_deal(await table.seat(2).export_table())


async def test_a_host_who_took_over_does_not_pass_for_the_creator(site):
    table = await open_table(site.api, game="tenpenny", seed=1, request_id="create", seats=[{}])
    ann, bob = [table.at(await site.player(name)) for name in ("ann", "bob")]
    for player in (ann, bob):
        await player.join_table(request_id="join")
    await ann.resign()
    await forget_deal_source(site, table)
    assert not holds_deal(await ann.export_table())


@pytest.mark.parametrize(
    ("seats", "request_id", "proved"),
    [
        ([], "", True),
        ([GUEST, *seated("ann")], "create", True),
        ([GUEST, *seated("ann")], "", False),
    ],
)
async def test_a_table_with_no_noted_source_shows_its_deal_if_a_player_provably_made_it(
    site, seats, request_id, proved
):
    ann = await site.player("ann")
    table = await open_table(ann, game="tenpenny", seats=seats, request_id=request_id)
    await table.seat(1).resign()
    await forget_deal_source(site, table)
    assert holds_deal(await table.export_table()) == proved
