"""Tenpenny Parks through a real server."""

import json
import shutil

from rulekeeper.engine.registry import Registry
from tests.games.tenpenny.positions import HERE
from tests.games.tenpenny.test_secrets import hidden_from, words_in
from tests.support.client import refused, unpack
from tests.support.playing import play, start
from tests.support.site import open_site


async def test_a_game_can_be_played_word_by_word(embedded_site):
    api = embedded_site.api
    game = await api.new_game(game="tenpenny", seed=3)
    while not game.status.over:
        seat, prefix = game.status.to_move[0], ""
        while words := (
            await api.list_legal_moves(state=game.state, seat=seat, prefix=prefix, page_size=1)
        ).next_words:
            prefix += f" {words[0]}"
        game = await api.apply_moves(state=game.state, moves=[{"seat": seat, "notation": prefix}])
    assert len(game.status.winners) == 1
    assert game.events[-1].text == f"Seat {game.status.winners[0]} won."


async def test_get_game_names_the_components_in_the_callers_language(embedded_site):
    game = await embedded_site.api.speaking("ja").get_game(game="tenpenny")
    assert [(pack.id, pack.title) for pack in game.packs] == [("fairground", "フェアグラウンド")]
    assert unpack(game.components).attractions[5].name == "鉱山トロッコ"


async def test_a_table_shows_no_seat_what_is_hidden_from_it(embedded_site):
    created = await embedded_site.api.create_table(game="tenpenny", seed=5)
    table_id, match = created.table.id, start("tenpenny", seed=5)
    tokens = {each.seat: each.token for each in created.seat_tokens}
    seats = {seat: embedded_site.api.holding(token) for seat, token in tokens.items()}
    watches = {
        seat: await api.watch_table(table_id=table_id, after_version=0).opened()
        for seat, api in seats.items()
    }
    for watch in watches.values():
        await watch.next()

    for _ in range(16):
        mover = match.to_move[-1]
        listed = await seats[mover].list_table_moves(table_id=table_id, page_size=1)
        reply = await seats[mover].play_move(table_id=table_id, move=listed.moves[0])
        match = play(match, listed.moves[0].notation, seat=mover)
        assert not words_in(listed, reply) & hidden_from(mover, match)
        for seat, token in tokens.items():
            headers = {"authorization": f"Bearer {token}"}
            table = (await embedded_site.http.get(f"/v1/tables/{table_id}", headers=headers)).json()
            met = words_in(json.dumps(table), await watches[seat].next())
            assert met >= set(match.position.player(seat).goals)
            assert not met & hidden_from(seat, match)


async def test_an_edited_pack_stops_a_stateless_game_but_not_a_table(tmp_path):
    packs, options = tmp_path / "packs", {"pack": "tiny"}
    packs.mkdir()
    file = packs / "tiny.toml"
    shutil.copy(HERE / file.name, file)
    async with open_site(registry=Registry.installed(packs), data_dir=tmp_path) as site:
        state = (await site.api.new_game(game="tenpenny", options=options)).state
        table = (await site.api.create_table(game="tenpenny", options=options)).table

    file.write_text(file.read_text().replace("cost = 5", "cost = 9"))
    async with open_site(registry=Registry.installed(packs), data_dir=tmp_path) as site:
        with refused("NOT_FOUND", "PACK_CHANGED"):
            await site.api.get_view(state=state)
        view = unpack((await site.api.get_table(table_id=table.id)).table.view)
        assert view.builder_spaces[2].top.cost == 5
