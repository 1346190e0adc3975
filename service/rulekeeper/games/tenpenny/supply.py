"""Reveals the top cards, boards and concessions."""

from rulekeeper.engine.turn import Turn
from rulekeeper.games.tenpenny.components import DECK_TERMS
from rulekeeper.games.tenpenny.position import CONCESSIONS_PER_PLAYER, Position
from rulekeeper.games.tenpenny.v1.components_pb2 import Deck


def show_top_card(position: Position, deck: Deck, turn: Turn) -> None:
    if cards := position.decks[deck]:
        turn.reveal()
        attraction = position.pack.term("attraction", cards[0])
        turn.tell("attraction_shown", deck=DECK_TERMS[deck], attraction=attraction)
    else:
        turn.tell("deck_emptied", deck=DECK_TERMS[deck])


def show_top_board(position: Position, pile: int, turn: Turn) -> None:
    if boards := position.piles[pile]:
        turn.reveal()
        turn.tell("expansion_shown", pile=pile, board=position.pack.term("expansion", boards[0]))
    else:
        turn.tell("pile_emptied", pile=pile)


def show_concessions(position: Position, turn: Turn) -> Position:
    """Show two for each player, in place of any that are showing."""
    count = CONCESSIONS_PER_PLAYER * len(position.players)
    stack = position.concession_stack
    turn.reveal()
    for concession in stack[:count]:
        turn.tell("concession_shown", concession=position.pack.term("concession", concession))
    return position._replace(concessions=stack[:count], concession_stack=stack[count:])
