import pytest

from rulekeeper.conformance import check_game
from tests.games.tenpenny.positions import TINY
from tests.support.playing import installed


@pytest.mark.parametrize("players", [2, 3, 4])
def test_conformance(players):
    check_game("tenpenny", players=players, playouts=1, registry=installed())


def test_conformance_when_decks_and_piles_run_out():
    check_game("tenpenny", players=2, playouts=1, options={"pack": "tiny"}, registry=TINY)


@pytest.mark.integration
@pytest.mark.parametrize("players", [2, 3, 4])
def test_conformance_at_length(players):
    check_game("tenpenny", players=players, playouts=4, options={"first_seat": str(players)})
