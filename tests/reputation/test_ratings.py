"""Rated tables, and the leaderboard."""

import asyncio

import pytest
from openskill.models import PlackettLuce

from tests.backup.stores import rulekeeper
from tests.reputation.faults import dying_after
from tests.reputation.games import DAY
from tests.support.client import refused
from tests.support.site import open_site
from tests.support.tables import LITS, MOVES, open_table, seated

pytestmark = pytest.mark.usefixtures("replies_wait_for_reports")


async def under_way(api, *players):
    table = await open_table(api, seats=seated(*players), rated=True)
    await table.play(*MOVES[:2])
    return table


async def beats(api, winner, loser):
    await (await under_way(api, winner, loser)).resign(seat=2)


async def leaderboard(api, game="lits"):
    ratings, token = [], ""
    while True:
        page = await api.list_ratings(game=game, page_size=2, page_token=token)
        ratings += page.ratings
        if not (token := page.next_page_token):
            return ratings


async def standings(api, game="lits"):
    return [(each.player_id, each.games, each.wins) for each in await leaderboard(api, game)]


async def test_ratings_follow_the_library_game_after_game(site):
    model = PlackettLuce()
    expected = {name: model.rating() for name in ("ann", "bob", "名前:1")}
    for winner, loser in [("ann", "bob"), ("bob", "名前:1"), ("ann", "名前:1"), ("bob", "ann")]:
        await beats(site.api, winner, loser)
        [expected[winner]], [expected[loser]] = model.rate([[expected[winner]], [expected[loser]]])

    ratings = await leaderboard(await site.player("eve"))

    assert [each.player_id for each in ratings] == sorted(
        expected, key=lambda n: -expected[n].ordinal()
    )
    for rating in ratings:
        assert rating.rating == pytest.approx(expected[rating.player_id].ordinal())
        assert (await site.api.get_rating(game="lits", player_id=rating.player_id)).rating == rating
    assert await leaderboard(site.api, "tenpenny") == []


async def test_one_lucky_game_does_not_lead(embedded_site):
    for number in range(12):
        await beats(embedded_site.api, *(("ann", "bob") if number % 3 else ("bob", "ann")))
    await beats(embedded_site.api, "lucky", "cat")
    assert (await standings(embedded_site.api))[0] == ("ann", 12, 8)


async def test_players_rank_by_winning_then_score_and_leavers_last(embedded_site):
    players = ["ann", "bob", "cat", "dan"]
    table = await open_table(
        embedded_site.api, game="tenpenny", seats=seated(*players), rated=True, seed=3
    )
    await table.resign(seat=1)
    while not (now := await table.now()).status.over:
        if people := [seat for seat in now.status.to_move if seat != 1]:
            await table.play_any(people[0])
    await embedded_site.pass_time(2)

    totals = {players[score.seat - 1]: score.total for score in now.status.scores}
    skills = {
        each.player_id: each.skill for each in await leaderboard(embedded_site.api, "tenpenny")
    }
    assert totals["ann"] > min(totals.values())  # the stand-in outscored somebody
    assert min(skills, key=skills.get) == "ann"
    assert max(skills, key=skills.get) == players[now.status.winners[0] - 1]


@pytest.mark.parametrize("ending", ["unrated", "cancelled", "before both have moved"])
async def test_some_endings_change_no_rating(embedded_site, ending):
    table = await open_table(
        embedded_site.api, seats=seated("ann", "bob"), rated=ending != "unrated"
    )
    await table.play(*MOVES[: 1 if ending.startswith("before") else 2])
    await (table.cancel_table() if ending == "cancelled" else table.resign(seat=2))
    assert await standings(embedded_site.api) == []


async def test_letting_a_table_expire_does_not_dodge_a_loss(embedded_site):
    await under_way(embedded_site.api, "ann", "bob")
    await embedded_site.pass_time(30 * DAY)
    await embedded_site.pass_time(2)
    assert await standings(embedded_site.api) == [("bob", 1, 0), ("ann", 1, 0)]


@pytest.mark.parametrize("commits", range(7))
async def test_a_game_changes_each_rating_once_wherever_its_replica_dies(site, commits):
    await beats(site.api, "cat", "dan")
    table = await under_way(site.api, "ann", "bob")
    with dying_after(site, 1 + commits):
        await table.resign(seat=2)

    await site.pass_time(2)

    ratings = {each.player_id: (each.rating, each.games) for each in await leaderboard(site.api)}
    assert (ratings["ann"], ratings["bob"]) == (ratings["cat"], ratings["dan"])


async def test_games_that_end_together_all_count(site):
    tables = [await under_way(site.api, "ann", f"rival {n}") for n in range(6)]
    await asyncio.gather(*(table.resign(seat=2) for table in tables))
    [first, *rest] = await standings(site.api)
    assert (first, len(rest)) == (("ann", 6, 6), 6)


async def test_the_leaderboard_is_rebuilt_by_a_restore_and_loses_an_erased_profile(tmp_path):
    async with open_site(data_dir=tmp_path / "old") as site:
        await beats(site.api, "ann", "bob")
        before = await leaderboard(site.api)
    await rulekeeper("backup", tmp_path / "file", data_dir=tmp_path / "old")
    await rulekeeper("restore", tmp_path / "file", data_dir=tmp_path / "new")

    async with open_site(data_dir=tmp_path / "new") as site:
        assert await leaderboard(site.api) == before
        await site.api.erase_reputation(player_id="ann")
        assert await leaderboard(site.api) == before[1:]


async def test_a_rated_table_has_no_hints_and_no_undo(embedded_site):
    table = await under_way(embedded_site.api, "ann", "bob")
    assert not any(seat.can_undo for seat in (await table.now()).seats)
    with refused("FAILED_PRECONDITION", "NO_UNDO_WHEN_RATED"):
        await table.request_undo(seat=2)
    with refused("PERMISSION_DENIED", "HINTS_NOT_ALLOWED"):
        await table.seat(1).suggest_table_move()


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"game": "injawara"}, "RATED_NEEDS_RIVALS"),
        ({"seats": []}, "RATED_NEEDS_NAMES"),
        ({"seats": [*seated("ann"), {"bot": "random"}]}, "RATED_NEEDS_NAMES"),
        ({"seats": [*seated("ann"), {"guest": True}]}, "RATED_NEEDS_NAMES"),
        ({"allow_hints": True}, "RATED_WITH_HINTS"),
        ({"seed": 1}, "API_KEY_REQUIRED"),
        (LITS, "RATED_WITH_OPTION"),
    ],
)
async def test_a_player_cannot_tilt_a_rated_table(embedded_site, fields, reason):
    ann = await embedded_site.player("ann")
    fair = {"game": "lits", "seats": seated("ann", ""), "rated": True}
    assert (await ann.create_table(options={"layout": "Random"}, **fair)).table.rated

    with pytest.raises(Exception, match=reason):
        await ann.create_table(**fair | fields)


async def test_an_unknown_game_has_no_leaderboard(embedded_site):
    assert (await embedded_site.http.get("/v1/games/chess/ratings")).status_code == 404
