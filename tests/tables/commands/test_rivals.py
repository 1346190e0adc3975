"""Secret choices, stand-ins and packs at a table, in a game for several rivals."""

import asyncio
from importlib import resources

from rulekeeper.engine.registry import Registry
from rulekeeper.v1 import tables_pb2 as pb
from tests.support.client import refused, unpack
from tests.support.site import open_site
from tests.support.tables import keys_of, open_table


async def play_quietly(table, seat):
    """Earn nothing, or as little as the rules allow."""
    legal = await table.legal(seat)
    return await table.play("bank" if "bank" in legal else legal[0], seat=seat)


async def test_secret_choices_made_at_once_all_land_and_only_their_seats_see_them(site):
    table = await open_table(site.api, game="tenpenny", players=3)
    choices = {seat: (await table.legal(seat))[0] for seat in (1, 2, 3)}
    await asyncio.gather(*(table.seat(s).play(m, expected_version=1) for s, m in choices.items()))

    for viewer in (0, 1, 2, 3):
        updates = await table.watch_table(seat=viewer, after_version=1).take(3)
        shown = {update.move.seat: update.move.notation for update in updates}
        assert shown == {seat: move if seat == viewer else "" for seat, move in choices.items()}
        private = {tuple(e.visible_to) for update in updates for e in update.events} - {()}
        assert private == ({(viewer,)} if viewer else set())


async def test_a_stand_in_plays_an_empty_seat_out_and_cannot_win(embedded_site):
    table = await open_table(embedded_site.api, game="tenpenny", players=3, seed=1)
    assert keys_of(await table.seat(2).resign()) == ["resigned", "stand_in"]
    stream = table.watch_table()
    while not (seen := (await stream.next()).table).status.over:
        due = [seat for seat in seen.status.to_move if seat != 2]
        if due and seen.version == (await table.now()).version:
            await play_quietly(table, due[0])

    totals = {score.seat: score.total for score in seen.status.scores}
    assert (seen.end_reason, max(totals, key=totals.get)) == (pb.END_REASON_COMPLETED, 2)
    assert seen.status.winners in ([1], [3])


async def test_a_game_ends_when_only_one_rival_is_left(site):
    table = await open_table(site.api, game="tenpenny", players=3)
    await table.resign(seat=1)
    ended = (await table.resign(seat=3)).table
    assert (ended.end_reason, ended.status.winners) == (pb.END_REASON_RESIGNED, [2])


async def test_a_table_made_from_an_edited_state_stays_playable(site):
    table = await open_table(site.api, game="tenpenny", seed=1)
    while "bank" not in await table.legal(seat := (await table.now()).status.to_move[0]):
        await table.play_any(seat)
    state = (await table.export_table()).state
    data = unpack(state.data)
    data.players[1].vp_tokens = 3  # the most that a first round could give
    state.data.Pack(data)

    edited = await open_table(site.api, state=state)
    while (to_move := (await edited.now()).status.to_move) and data.players[1].vp_tokens == 3:
        legal = await edited.legal(to_move[0])
        await edited.play(next((m for m in legal if m == "bank" or m.endswith(" vp")), legal[0]))
        data = unpack((await edited.export_table()).state.data)
    assert (data.round, data.players[1].vp_tokens) == (1, 4)


async def test_a_table_outlives_its_pack_file_and_a_loose_state_is_told_why_not(
    store_settings, tmp_path
):
    bundled = resources.files("rulekeeper.games.tenpenny") / "packs/fairground.toml"
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs/mine.toml").write_text(
        bundled.read_text("utf-8").replace('id = "fairground"', 'id = "mine"', 1), "utf-8"
    )
    async with open_site(registry=Registry.installed(tmp_path / "packs"), **store_settings) as site:
        table = await open_table(site.api, game="tenpenny", options={"pack": "mine"})
        before = await table.now(seat=1)

    async with open_site(**store_settings) as site:
        table = table.at(site.api)
        assert await table.now(seat=1) == before
        await table.play_any(1)
        with refused("NOT_FOUND", "UNKNOWN_PACK"):
            await site.api.get_score(state=(await table.export_table()).state)
