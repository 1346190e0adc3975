"""The rules as a library, and its agreement with a server."""

import copy
import pickle
import random
import re
import subprocess
import sys

import pytest

from harness.programs import ROOT
from rulekeeper.library import LocalGame, RecordError, Refusal
from tests.clients.examples import check_promises
from tests.support.site import open_site
from tests.support.tables import LITS, MOVES, open_table

GAMES = ["lits", "tenpenny", "injawara"]


def play_on(game, moves=10_000):
    chooser = random.Random(1)
    for _ in range(moves):
        if not game.over:
            seat = game.to_move[0]
            game.play(chooser.choice(game.legal_moves(seat)), seat)
    return game


@pytest.mark.parametrize("seed", [None, 7])
@pytest.mark.parametrize("name", GAMES)
def test_a_whole_game_goes_to_and_from_a_record_and_a_state(name, seed):
    game = play_on(LocalGame.start(name, players=2, seed=seed), 5)
    resumed = play_on(LocalGame.from_state(game.state()))
    assert play_on(game).over
    for other in resumed, *(LocalGame.from_record(each.record()) for each in (game, resumed)):
        assert (other.state(), other.status()) == (game.state(), game.status())
    assert game.legal_moves() == ()


async def test_states_and_records_pass_between_it_and_a_server(tmp_path):
    async with open_site(data_dir=tmp_path) as site:
        game = LocalGame.start("tenpenny", seed=3)
        assert game.state() == (await site.api.new_game(game="tenpenny", seed=3)).state
        verified = await site.api.verify_record(record=play_on(game).record())
        assert verified.status == game.status()

        table = await open_table(site.api, **LITS)
        await table.play(*MOVES[:3])
        await table.resign(seat=1)
        resigned = LocalGame.from_record((await table.export_table()).record)
        assert (resigned.over, resigned.winners, resigned.to_move) == (True, [2], [])
        with pytest.raises(Refusal, match="GAME_OVER"):
            resigned.suggest()


def test_a_seat_is_shown_only_its_own_secrets():
    game = LocalGame.start("tenpenny", seed=1)
    for seat, expected in (0, []), (1, [1]), (2, [2]):
        dealt = [event for event in game.events(seat) if event.key.endswith("goals_dealt")]
        assert [event.seat for event in dealt] == expected
    assert len({game.view(seat).SerializeToString() for seat in (0, 1, 2)}) == 3
    with pytest.raises(Refusal, match="SEAT_REQUIRED"):
        game.legal_moves()


def test_a_refused_move_changes_nothing_and_is_explained_in_a_language():
    game = LocalGame.start("lits", seed=1)
    before = game.record()
    with pytest.raises(Refusal) as caught:
        game.play("swap")
    assert game.record() == before
    assert game.explain(caught.value).startswith("Only seat 2 may swap")
    assert not game.explain(caught.value, language="ja").isascii()


@pytest.mark.parametrize(
    "clone", [LocalGame.copy, copy.copy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_goes_its_own_way(clone):
    game = play_on(LocalGame.start("lits"), 2)
    before = game.record(), game.events()
    other = clone(game)
    assert other.state() == game.state()
    assert play_on(other).over
    assert (game.record(), game.events()) == before


def test_arguments_are_checked():
    game = LocalGame.start("tenpenny", options={"first_seat": 2})
    assert "first_seat: 2" in game.record()
    with pytest.raises(Refusal, match="NO_SUCH_SEAT"):
        game.events(9)
    with pytest.raises(ValueError, match="a seed is from 0"):
        LocalGame.start("lits", seed=-1)


def test_a_faulty_record_names_its_line():
    with pytest.raises(RecordError) as caught:
        LocalGame.from_record("game: lits\nseed: 1\nswap\n")
    assert (caught.value.line, caught.value.refusal.reason.name) == (3, "SWAP_NOT_ALLOWED")


def test_the_pages_examples_print_what_they_promise_and_load_no_server():
    page = (ROOT / "docs/library.md").read_text("utf-8")
    program = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    check = "import sys; assert not {'grpc', 'redis', 'uvicorn'} & set(sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", f"{program}\n{check}"], text=True)
    check_promises(program, output)
