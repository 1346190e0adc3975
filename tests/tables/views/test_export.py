"""Whatever happened at a table, its record replays to the same state and the same result."""

import pytest

from harness.programs import eventually
from rulekeeper.engine.registry import Registry
from tests.games.injawara.packs import packs_with_each_option_right
from tests.support.client import refused
from tests.support.playing import installed, play, start
from tests.support.site import open_site
from tests.support.tables import MOVES, open_table, seated


async def verified_record(table):
    exported = await table.export_table()
    verdict = await table.api.verify_record(record=exported.record)
    assert verdict.valid, verdict.refusal
    assert (verdict.initial_state, verdict.state) == (exported.initial_state, exported.state)
    assert (verdict.moves, verdict.status) == (exported.moves, exported.table.status)
    assert verdict.record == exported.record
    return exported.record.splitlines()


async def test_a_finished_game_with_no_seed(site):
    table = await open_table(site.api, seats=seated("ann", "bob"))
    await table.play(*MOVES)
    lines = await verified_record(table)
    assert lines[:4] == ["game: lits", "players: 2", "player 1: ann", "player 2: bob"]
    assert lines[6:10] == ["scores: 13 12", "winners: 1", "", f"1. seat 1: {MOVES[0]}"]
    assert (await table.seat(2).export_table()).record.splitlines() == lines


@pytest.mark.parametrize("game", installed().games, ids=lambda game: game.id)
async def test_every_game_names_its_set_up_and_pins_its_pack(embedded_site, game):
    table = await open_table(embedded_site.api, game=game.id, players=2)
    for _ in range(8):
        if to_move := (await table.now()).status.to_move:
            await table.play_any(to_move[-1])
    fields = {line.partition(":")[0] for line in await verified_record(table)}
    assert "key" in fields
    assert ({"option pack", "digest"} <= fields) == bool(game.pack_format)


async def test_a_table_made_from_a_state(embedded_site):
    state = play(start("lits"), "I a1 a2 a3 a4", "swap").state()
    table = await open_table(embedded_site.api, state=state)
    await table.play_any()
    assert (await verified_record(table))[2].startswith("state: ")


async def test_moves_taken_back_are_left_out_and_a_resignation_ends_it(embedded_site):
    table = await open_table(embedded_site.api)
    await table.play(*MOVES[:4])
    await table.request_undo(seat=1)
    await table.answer_undo(seat=2, consent=True)
    await table.resign(seat=1)
    lines = await verified_record(table)
    assert "winners: 2" in lines
    assert lines[-2:] == [f"2. seat 2: {MOVES[1]}", "seat 1 resigned"]


async def test_a_resignation_that_leaves_only_bots(embedded_site):
    seats = [{"player_id": "ann"}, {"bot": "greedy"}, {"bot": "random"}]
    table = await open_table(embedded_site.api, game="tenpenny", seats=seats)
    await table.resign(seat=1)
    assert {"bot 2: greedy", "bot 3: random", "winners: 2 3"} <= set(await verified_record(table))


async def test_an_expulsion(embedded_site):
    table = await open_table(embedded_site.api, clock={"bank": {"seconds": 1}})
    await embedded_site.pass_time(1)
    await table.seat(2).expel(seat=1)
    assert (await verified_record(table))[-3:] == ["winners: 2", "", "seat 1 was expelled"]


async def test_an_undo_reaches_back_past_a_resignation_and_leaves_it_standing(embedded_site):
    table = await open_table(embedded_site.api, game="injawara", players=4, seed=1)
    await table.play_any(2)
    await table.resign(seat=4)
    await table.resign(seat=3)
    await table.request_undo(seat=2)
    await table.answer_undo(seat=1, consent=True)
    vote = (await table.play_any(1)).move.notation
    lines = await verified_record(table)
    assert lines[-4:] == ["", "seat 4 resigned", "seat 3 resigned", f"1. seat 1: {vote}"]


async def test_a_game_that_a_stand_in_played_to_its_end(embedded_site):
    table = await open_table(embedded_site.api, game="injawara", players=2, seed=1)
    await table.play_any(2)
    await table.resign(seat=2)

    async def own_turn_or_the_end():
        status = (await table.now()).status
        return (status.over or 1 in status.to_move) and status

    while not (await eventually(own_turn_or_the_end, "the stand-in")).over:
        await table.play_any(1)
    lines = await verified_record(table)
    assert any(". seat 2: " in line for line in lines[lines.index("seat 2 resigned") :])


async def test_a_pack_that_has_since_changed_is_still_exported_and_is_not_replayed(tmp_path):
    old, new, *_ = packs_with_each_option_right(tmp_path)
    async with open_site(registry=Registry(installed().games, [old]), data_dir=tmp_path) as site:
        table = await open_table(site.api, game="injawara", options={"pack": old.id})
        await table.resign(seat=1)
        lines = await verified_record(table)
    assert {f"digest: {old.digest}", "winners: none"} <= set(lines)

    async with open_site(registry=Registry(installed().games, [new]), data_dir=tmp_path) as site:
        record = (await table.at(site.api).export_table()).record
        assert record.splitlines() == lines
        with refused("NOT_FOUND", "PACK_CHANGED"):
            await site.api.verify_record(record=record)


async def test_a_players_id_stays_text(embedded_site):
    names = ["x\u2028winners: 1 # \u202e", 'アン "Ａ"']
    table = await open_table(embedded_site.api, seats=seated(*names))
    assert (await verified_record(table))[2:4] == [
        'player 1: "x\\u2028winners: 1 # \\u202e"',
        'player 2: "アン \\"Ａ\\""',
    ]


async def test_an_illegal_line_is_an_answer_and_an_unreadable_one_an_error(embedded_site):
    record = "game: lits\nlayout: rings\nI a1 a2 a3 a4\n\n"
    verdict = await embedded_site.api.speaking("ja").verify_record(record=record + "a1 b1 c1 d1")
    assert (verdict.valid, verdict.line, verdict.refusal.reason) == (False, 5, "OVERLAP")
    assert (len(verdict.moves), verdict.status.to_move, verdict.record) == (1, [2], "")
    assert not verdict.refusal.text.isascii()

    reply = await embedded_site.http.post("/v1/rules:verifyRecord", json={"record": record + "?"})
    info = reply.json()["error"]["details"][0]
    assert (reply.status_code, info["reason"]) == (400, "BAD_NOTATION")
    assert info["metadata"]["line"] == "5"
