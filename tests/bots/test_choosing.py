"""What holds for every bot of every game."""

import pytest

from rulekeeper.bots import BOT_NAMES, Budget, bots_of, choose_move
from rulekeeper.engine.budget import Meter, OutOfBudgetError
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from tests.engine.sealed_bids.game import SealedBids
from tests.games.injawara.positions import laid_out, played
from tests.support.playing import installed, play, start

GAMES = [("lits", 2), ("tenpenny", 2), ("tenpenny", 4), ("injawara", 2)]


def test_every_bundled_game_has_every_bot():
    assert {tuple(bots_of(game)) for game in installed().games} == {BOT_NAMES}


@pytest.mark.parametrize("bot", BOT_NAMES)
@pytest.mark.parametrize(("game", "players"), GAMES)
def test_a_bot_plays_a_whole_game_of_listed_moves_on_the_least_budget(game, players, bot):
    match, random = start(game, players), Random.seeded(5)
    while not match.over:
        seat = match.to_move[-1]
        notation = choose_move(match, seat, bot, random, Budget(1))
        assert notation in match.legal_moves(seat)
        match = play(match, notation, seat=seat)


@pytest.mark.parametrize(("game", "players"), GAMES[:2] + GAMES[3:])
def test_games_that_differ_only_in_secrets_get_the_same_move_from_the_same_seed(game, players):
    match, random = start(game, players), Random.seeded(2)
    for ply in range(40):
        if match.over:
            break
        seat = match.to_move[0]
        twin = match.redealt(seat, random)
        assert twin.state() != match.state()
        for bot in BOT_NAMES if ply % 4 == 0 else BOT_NAMES[:2]:
            one, other = (
                choose_move(each, seat, bot, Random.seeded(ply), Budget(40))
                for each in (match, twin)
            )
            assert one == other, (ply, bot)
        match = play(match, one, seat=seat)


def test_an_outside_game_gets_random_and_greedy_and_its_secret_is_safe_from_them():
    game = SealedBids()
    assert bots_of(game) == ("random", "greedy")
    match = new_match(Registry([game]), "bids", seed=1).match
    match = play(play(match, "1", seat=1), "1", seat=2)
    for bot in bots_of(game):
        assert {choose_move(match, 3, bot, Random.seeded(n)) for n in range(30)} == {"1", "2", "3"}
    with pytest.raises(Refusal, match="UNKNOWN_BOT"):
        choose_move(match, 3, "search", Random.seeded(1))


def test_greedy_takes_the_points_in_an_outside_game_that_gives_no_advice():
    class OpenBids(SealedBids):
        __module__ = SealedBids.__module__

        def redeal(self, position, seat, random):
            return position

    match = new_match(Registry([OpenBids()]), "bids", seed=1).match
    match = play(play(match, "1", seat=1), "2", seat=2)
    choices = {choose_move(match, 3, "greedy", Random.seeded(n)) for n in range(10)}
    assert choices == {match.position[0]}


@pytest.mark.parametrize("bot", BOT_NAMES)
def test_every_bot_backs_its_team_mates_vote_however_poor(bot):
    match = laid_out("asia 1 economic", players=3)
    poor = next(move for move in match.legal_moves(1) if move.startswith("move"))
    match = played(match, poor, 1).match
    assert {choose_move(match, 3, bot, Random.seeded(n)) for n in range(10)} == {poor}


@pytest.mark.parametrize("bot", BOT_NAMES)
def test_no_bot_knows_an_answer(bot):
    match = played(laid_out("asia 1 economic"), "solve asia 1 economic").match
    assert len({choose_move(match, 1, bot, Random.seeded(n)) for n in range(40)}) == 4


@pytest.mark.parametrize("budget", [Budget(3), Budget(10**9, cpu_seconds=0.001)])
def test_a_meter_runs_out_at_either_limit_and_stays_out(budget):
    meter = Meter(budget)
    with pytest.raises(OutOfBudgetError):
        any(meter.spend(1) for _ in range(10**7))
    with pytest.raises(OutOfBudgetError):
        meter.spend(0)
