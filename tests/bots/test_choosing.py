"""What holds for every bot of every game."""

import pytest
from google.protobuf.wrappers_pb2 import StringValue

from rulekeeper.bots import BOT_NAMES, Budget, choose_move
from rulekeeper.engine.budget import Meter, OutOfBudgetError
from rulekeeper.engine.game import Game
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import Registry
from tests.engine.sealed_bids.game import SealedBids
from tests.games.injawara.positions import laid_out, played
from tests.support.playing import play, start
from tests.support.plugins import changed

GAMES = [("lits", 2), ("tenpenny", 2), ("tenpenny", 4), ("injawara", 2)]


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


@pytest.mark.parametrize("bot", BOT_NAMES)
@pytest.mark.parametrize("changes", [{}, {"redeal": Game.redeal}], ids=["sound", "with no redeal"])
def test_an_outside_games_secret_is_safe_from_every_bot(bot, changes):
    match = new_match(Registry([changed(SealedBids, **changes)]), "bids", seed=1).match
    match = play(play(match, "1", seat=1), "1", seat=2)
    choices = {choose_move(match, 3, bot, Random.seeded(n), Budget(2)) for n in range(30)}
    assert choices == {"1", "2", "3"}


@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_a_bot_takes_the_points_in_an_outside_game_that_gives_no_advice(bot):
    open_bids = changed(
        SealedBids,
        redeal=Game.redeal,
        view=lambda self, position, seat, voice: StringValue(value=position),
    )
    match = new_match(Registry([open_bids]), "bids", seed=1).match
    match = play(play(match, "1", seat=1), "2", seat=2)
    choices = {choose_move(match, 3, bot, Random.seeded(n), Budget(5)) for n in range(10)}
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
