"""The plug-in API for games, and the logic that all games share. It imports no game.

A game imports all that it needs from here.
"""

from rulekeeper.engine.budget import Meter, OutOfBudgetError
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.drawing.figure import Figure
from rulekeeper.engine.drawing.scene import Scene
from rulekeeper.engine.drawing.styled import Line, Span, flowed, line, paragraph, sections, table
from rulekeeper.engine.field_notation import FieldNotation
from rulekeeper.engine.game import SPECTATOR, Game, Option, Points, Setup
from rulekeeper.engine.notation import Notation
from rulekeeper.engine.packs.pack import Pack, PackFormat
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.reasons import BAD_NOTATION, BAD_OPTION, BAD_TYPED_MOVE, require
from rulekeeper.engine.refusals import Reasons, Refusal, Term
from rulekeeper.engine.turn import SilentTurn, Turn

__all__ = [
    "BAD_NOTATION",
    "BAD_OPTION",
    "BAD_TYPED_MOVE",
    "SPECTATOR",
    "FieldNotation",
    "Figure",
    "Game",
    "Line",
    "Meter",
    "Notation",
    "Option",
    "OutOfBudgetError",
    "Pack",
    "PackFormat",
    "Points",
    "Random",
    "Reasons",
    "Refusal",
    "Scene",
    "Setup",
    "SilentTurn",
    "Span",
    "Term",
    "Turn",
    "Voice",
    "flowed",
    "line",
    "paragraph",
    "require",
    "sections",
    "table",
]
