"""Render and RenderTable, on a real server."""

from xml.etree import ElementTree

import pytest

from tests.engine.drawing.gallery import words_in
from tests.support.client import refused
from tests.support.tables import LITS, MOVES, open_table, seated

TEXT = {"format": "PICTURE_FORMAT_TEXT"}


@pytest.fixture
def api(embedded_site):
    return embedded_site.api


async def test_render_draws_svg_by_default_and_text_on_request(api):
    state = (await api.new_game(**LITS)).state
    svg, text = await api.render(state=state), await api.render(state=state, **TEXT)
    assert svg.content_type == "image/svg+xml"
    assert "To move: Seat 1" in words_in(ElementTree.fromstring(svg.content))
    assert text.content_type == "text/plain; charset=utf-8"
    assert text.content.startswith("Battle of LITS\nTo move: Seat 1\n")


async def test_render_refuses_a_seat_or_a_format_that_does_not_exist(api):
    state = (await api.new_game(**LITS)).state
    with refused("INVALID_ARGUMENT", "NO_SUCH_SEAT"):
        await api.render(state=state, seat=3)
    with refused("INVALID_ARGUMENT", "UNKNOWN_PICTURE_FORMAT"):
        await api.render(state=state, format=7)


async def test_a_table_is_drawn_over_rest_in_the_callers_language(embedded_site):
    table = await open_table(embedded_site.api, seats=seated("ann", "大輔"))
    now = (await table.play(MOVES[0])).table
    response = await embedded_site.http.get(
        f"/v1/tables/{table.id}:render", params=TEXT, headers={"accept-language": "ja"}
    )
    picture = response.json()
    assert picture["content"].startswith("バトル・オブ・リッツ\n大輔の手番\n")
    assert (picture["version"], picture["etag"]) == (now.version, now.etag)


async def test_a_token_is_shown_its_own_secrets_and_no_others(api):
    table = await open_table(api, game="tenpenny", seed=1)
    state = (await table.export_table()).state
    spectator = table.at(api.holding((await table.issue_spectator_token()).token))
    pictures = []
    for seat, caller in enumerate([spectator, table.seat(1), table.seat(2)]):
        pictures.append((await caller.render_table()).content)
        assert pictures[-1] == (await api.render(state=state, seat=seat)).content
    assert len(set(pictures)) == 3


async def test_there_is_nothing_to_draw_in_the_lobby(api):
    table = await open_table(api, seats=seated("ann"))
    with refused("FAILED_PRECONDITION", "NOT_STARTED"):
        await table.render_table()


async def test_a_bot_is_named_for_its_kind(api):
    table = await open_table(api, seats=[{"player_id": "ann"}, {"bot": "greedy"}])
    assert "greedy bot (seat 2)" in (await table.render_table(**TEXT)).content


async def test_a_table_that_was_played_out_names_its_winner(api):
    table = await open_table(api, seats=seated("ann", "bob"))
    await table.play(*MOVES)
    assert "\nGame over: ann won\n\n" in (await table.render_table(**TEXT)).content


async def test_a_resignation_is_shown(api):
    table = await open_table(api, seats=seated("ann", "<bob>"))
    await table.resign(seat=2)
    text = (await table.render_table(**TEXT)).content
    assert "\nGame over: ann won\n<bob> resigned.\n" in text
    assert "to move" not in text
    words = words_in(ElementTree.fromstring((await table.render_table()).content))
    assert {"<bob> resigned.", "resigned", "winner"} <= set(words)


async def test_an_expulsion_is_shown(embedded_site):
    table = await open_table(
        embedded_site.api, seats=seated("ann", "bob"), clock={"bank": {"seconds": 1}}
    )
    await embedded_site.pass_time(2)
    await table.seat(2).expel(seat=1)
    text = (await table.render_table(**TEXT)).content
    assert "\nGame over: bob won\nann ran out of time and was expelled.\n" in text


async def test_a_cancelled_team_has_not_lost_and_is_asked_nothing(api):
    table = await open_table(api, game="injawara", seats=seated("ann", "bob"))
    await table.cancel_table()
    text = (await table.render_table(**TEXT)).content
    assert text.startswith("Injawara\nGame over\nThe table was cancelled.\n")
    assert text.endswith("\nTeam: ann, bob\n")
