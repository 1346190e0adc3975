"""SuggestMove and SuggestTableMove."""

import pytest

from rulekeeper.bots import BOT_NAMES, Budget, choose_move
from rulekeeper.engine.randomness import Random
from tests.support.client import refused
from tests.support.playing import play, start
from tests.support.tables import LITS, MOVES, open_table, seated


async def test_a_seeded_suggestion_is_the_engines_own_in_every_game(embedded_site):
    for game in ("lits", "tenpenny", "injawara"):
        match = start(game)
        guide = await embedded_site.api.speaking("ja").get_game(game=game)
        assert tuple(bot.name for bot in guide.bots) == BOT_NAMES
        assert not any(bot.description.isascii() for bot in guide.bots)
        for bot in BOT_NAMES:
            state = match.state()
            reply = await embedded_site.api.suggest_move(
                state=state, seat=1, bot=bot, seed=7, effort=10
            )
            assert reply.move.notation == choose_move(match, 1, bot, Random.seeded(7), Budget(10))
            assert (await embedded_site.api.check_move(state=state, move=reply.move)).legal


async def test_without_a_seed_a_suggestion_varies(embedded_site):
    state = start("lits").state()
    replies = [await embedded_site.api.suggest_move(state=state, bot=" Random") for _ in range(5)]
    assert len({reply.move.notation for reply in replies}) > 1
    assert {reply.move.seat for reply in replies} == {1}


async def test_a_request_that_cannot_be_met_says_why(embedded_site):
    lits = start("lits", **LITS["options"])
    for code, reason, fields in [
        ("INVALID_ARGUMENT", "UNKNOWN_BOT", {"bot": "oracle"}),
        ("INVALID_ARGUMENT", "BAD_EFFORT", {"effort": 2001}),
        ("INVALID_ARGUMENT", "BAD_EFFORT", {"effort": -1}),
        ("INVALID_ARGUMENT", "BAD_TIME_LIMIT", {"time_limit": {"seconds": -1}}),
        ("INVALID_ARGUMENT", "NO_SUCH_SEAT", {"seat": 3}),
        ("INVALID_ARGUMENT", "SEAT_REQUIRED", {"state": start("tenpenny").state()}),
        ("INVALID_ARGUMENT", "MISSING_FIELD", {"state": {}}),
        ("FAILED_PRECONDITION", "NOT_YOUR_TURN", {"seat": 2}),
        ("FAILED_PRECONDITION", "GAME_OVER", {"state": play(lits, *MOVES).state()}),
    ]:
        with refused(code, reason):
            await embedded_site.api.suggest_move(**{"state": lits.state(), **fields})


async def test_a_seat_gets_a_suggestion_over_rest_and_nothing_is_played(embedded_site):
    table = await open_table(embedded_site.api)
    reply = await embedded_site.http.post(
        f"/v1/tables/{table.id}:suggestMove",
        json={"timeLimit": "0.01s"},
        headers={"authorization": f"Bearer {table.tokens[1]}"},
    )
    assert reply.json()["version"] == (await table.now()).version == 1
    assert reply.json()["move"]["notation"] in await table.legal()


async def test_a_token_gets_no_more_than_the_usual_effort_and_only_in_its_turn(embedded_site):
    table = await open_table(embedded_site.api)
    with refused("INVALID_ARGUMENT", "BAD_EFFORT"):
        await table.seat(1).suggest_table_move(effort=201)
    assert (await table.suggest_table_move(effort=201, bot="greedy")).move.seat == 1
    with refused("FAILED_PRECONDITION", "NOT_YOUR_TURN"):
        await table.seat(2).suggest_table_move()
    await table.resign(seat=2)
    with refused("FAILED_PRECONDITION", "GAME_OVER"):
        await table.seat(1).suggest_table_move()


async def test_named_rivals_get_no_hint_with_any_token_but_their_backend_does(embedded_site):
    table = await open_table(embedded_site.api, seats=seated("ann", "bob"))
    assert not (await table.now()).allow_hints
    ann = await embedded_site.player("ann")
    for holder in (table.seat(1), table.at(ann.speaking("ja"))):
        with refused("PERMISSION_DENIED", "HINTS_NOT_ALLOWED") as caught:
            await holder.suggest_table_move(bot="random")
    assert "ヒント" in caught.value.localized.message
    assert (await table.suggest_table_move(bot="random")).move.seat == 1


async def test_a_guest_among_named_rivals_gets_no_hint_even_after_one_resigns(embedded_site):
    seats = [*seated("ann", "bob"), {"guest": True}]
    table = await open_table(embedded_site.api, game="tenpenny", seats=seats)
    await table.resign(seat=2)
    with refused("PERMISSION_DENIED", "HINTS_NOT_ALLOWED"):
        await table.seat(3).suggest_table_move(bot="random")


@pytest.mark.parametrize(
    "fields",
    [
        {"seats": seated("ann", "bob"), "allow_hints": True},
        {"seats": seated("ann", "bob"), "game": "injawara"},
        {"seats": [*seated("ann"), {"guest": True}]},
        {"seats": [*seated("ann"), {"bot": "random"}]},
    ],
    ids=["allowed", "team", "guest", "bot"],
)
async def test_tokens_get_hints_where_they_are_allowed_or_wrong_nobody(embedded_site, fields):
    table = await open_table(embedded_site.api, **fields)
    for holder in (table.seat(1), table.at(await embedded_site.player("ann"))):
        assert (await holder.suggest_table_move(bot="random")).move.seat == 1


async def test_every_table_message_shows_that_hints_are_allowed(site):
    ann, bob = await site.player("ann"), await site.player("bob")
    table = await open_table(ann, seats=seated("ann"), allow_hints=True)
    shown = [
        *(await bob.list_tables(phase="PHASE_LOBBY")).tables,
        (await table.at(bob).join_table()).table,
        (await table.resign()).table,
        (await table.export_table()).table,
        *(update.table for update in await table.watch_table(after_version=0).rest()),
    ]
    assert [each.allow_hints for each in shown] == [True] * 7


async def test_a_suggestion_does_not_show_the_deal_before_the_start(embedded_site):
    table = await open_table(embedded_site.api, game="tenpenny", seats=seated("ann"))
    with refused("FAILED_PRECONDITION", "NOT_STARTED"):
        await table.seat(1).suggest_table_move(bot="random")


@pytest.mark.parametrize("game", ["tenpenny", "injawara"])
async def test_tables_that_differ_only_in_secrets_give_the_same_suggestions(embedded_site, game):
    match = start(game)
    moves = []
    for each in (match, match.redealt(1, Random.seeded(3))):
        table = (await open_table(embedded_site.api, state=each.state())).seat(1)
        moves.append(
            [(await table.suggest_table_move(bot=bot, seed=1, effort=30)).move for bot in BOT_NAMES]
        )
    assert moves[0] == moves[1]
