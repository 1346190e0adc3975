"""Names in the text of a table's events."""

import pytest

from rulekeeper.engine.match import result_event
from rulekeeper.engine.turn import make_event
from rulekeeper.storage.v1.tables_pb2 import Roster
from rulekeeper.tables.views.names import SeatNames
from tests.reputation.games import thumb
from tests.support.playing import installed
from tests.support.tables import MOVES, open_table, seated


def narrated(event, language="en", catalogue=None, bots=None, **roster):
    voice = (catalogue or installed().catalogue).voice(language)
    return SeatNames(Roster(**roster), bots or {}, voice).narrated(event)


async def test_a_move_names_its_player_and_keeps_its_params(embedded_site):
    seats = [{"player_id": "u1", "display_name": "${cells} <Ann>"}, *seated("bob")]
    named, nameless = [await open_table(embedded_site.api, seats=each) for each in (seats, [])]

    [event], [plain] = [(await table.play(MOVES[0])).events for table in (named, nameless)]

    assert event.text == plain.text.replace("Seat 1", "${cells} <Ann>")
    assert (event.params, list(plain.parts)) == (plain.params, [])
    assert [(part.seat, part.player_id) for part in event.parts] == [(1, "u1"), (0, "")]
    assert "".join(part.text for part in event.parts) == event.text
    resigned = await named.at(embedded_site.api.speaking("ja")).resign(seat=2)
    assert [event.text for event in resigned.events] == [
        "bobが投了した。",
        "${cells} <Ann>が勝利した。",
    ]
    assert "Ann" in (await named.render_table(format="PICTURE_FORMAT_TEXT")).content


async def test_the_lobby_says_who_took_which_seat(embedded_site):
    seats = [{"player_id": "u1", "display_name": "Ann"}, {"bot": "greedy", "display_name": "Robo"}]
    seats += [{"bot": "greedy"}, {"invited": True}]
    created = await embedded_site.api.create_table(game="tenpenny", seats=seats)
    guest = embedded_site.api.holding(created.invitation)
    joined = await guest.join_table(table_id=created.table.id)

    assert [event.text for event in (*created.events[1:], joined.events[0])] == [
        "Ann took seat 1.",
        "Robo took seat 2.",
        "The bot “greedy” took seat 3.",
        "Guest took seat 4.",
    ]
    assert created.events[1].params["player"] == "u1"


def test_seats_with_one_name_are_told_apart():
    event = narrated(
        result_event([1, 2, 3], False), bots={1: "greedy", 2: "greedy"}, player_ids=[""] * 3
    )
    assert event.text == "greedy bot (seat 1), greedy bot (seat 2) and Seat 3 shared the win."


def test_a_translation_keeps_its_grammar():
    catalogue = installed().catalogue.fork()
    catalogue.publish(
        {"engine.event.won": {"fr": "Le siège ${seat} a gagné."}}, lambda texts: texts
    )
    event = narrated(result_event([1], False), "fr", catalogue, player_ids=["ann"])
    assert event.text == "Le siège 1 (ann) a gagné."


@pytest.mark.parametrize("language", ["en", "ja"])
async def test_every_bundled_event_about_a_seat_reads_well_with_a_name(embedded_site, language):
    texts = installed().catalogue.texts
    about_a_seat = [
        key
        for key, versions in texts.items()
        if ".event." in key and "${seat}" in versions["en"]
        if not any(word in versions["en"] for word in ("${player}", "${bot}"))
    ]
    assert len(about_a_seat) > 40
    for key in about_a_seat:
        text = narrated(make_event(key, seat=2), language, player_ids=["", "ann"]).text
        assert "ann" in text, key
        assert not any(each in text for each in ("eat 2", "席2", "(ann)", " its last")), key


async def test_a_backend_s_display_names_keep_ids_out_of_the_lobby_s_text(embedded_site):
    await thumb(embedded_site.api, "u2", "u1", "down")
    seats = [
        {"player_id": f"u{n}", "display_name": name, "invited": n == 2}
        for n, name in ((1, "Max"), (2, "Ann"))
    ]
    table = await open_table(embedded_site.api, seats=seats)
    dry_run = await table.join_table(player_id="u2", validate_only=True)
    await table.join_table(player_id="u2")

    updates = await table.watch_table(after_version=0, seat=2).take(2)

    text = " ".join(event.text for reply in (dry_run, *updates) for event in reply.events)
    assert (text.count("thumb down to Max"), "u1" in text, "u2" in text) == (2, False, False)
