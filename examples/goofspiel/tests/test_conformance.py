import pytest

from rulekeeper.conformance import check_game


@pytest.mark.parametrize("players", [2, 4])
def test_conformance(players: int) -> None:
    check_game("goofspiel", players=players)
