"""The checks that every game must pass. A game joins with one line, in any test runner:

def test_conformance():
    check_game("lits")
"""

from rulekeeper.conformance.assertions import ConformanceError
from rulekeeper.conformance.playouts import check_game

__all__ = ["ConformanceError", "check_game"]
