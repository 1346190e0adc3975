"""Sound games whose states hold something that no view shows, but that affects nothing."""

import re

from google.protobuf.wrappers_pb2 import StringValue

from rulekeeper.engine import Game, Points, require
from tests.conformance.hands.game import Hands, Position
from tests.engine.sealed_bids.game import TOO_HIGH, SealedBids


class HandsAsDealt(Hands):
    """A hand is kept in the order in which it was dealt, and shown sorted."""

    __module__ = Hands.__module__

    def start(self, setup, options, turn):
        deck = "".join(turn.random.shuffled("abcdefghijklmn"))
        return Position(deck[6:], deck[:3], deck[3:6])

    def legal_moves(self, position, seat):
        return sorted(super().legal_moves(position, seat))

    def view(self, position, seat, voice):
        in_order = position.changing("hand", 1, position.hand1).changing("hand", 2, position.hand2)
        return super().view(in_order, seat, voice)


class RowWithHistory(SealedBids):
    """Move 1 takes from the left of a row, and 2 from the right. Both can leave the same row."""

    __module__ = SealedBids.__module__
    players = range(2, 3)
    redeal, winners = Game.redeal, Game.winners

    def start(self, setup, options, turn):
        return "1111", ""

    def to_move(self, position):
        return [len(position[0]) % 2 + 1] if position[0] else []

    def legal_moves(self, position, seat):
        return ["1", "2"]

    def play(self, position, seat, move, turn):
        row, history = position
        return self.take(row, move), history + move

    def take(self, row, move):
        if move > "2":
            raise TOO_HIGH()
        return row[1:] if move == "1" else row[:-1]

    def score(self, position, seat):
        return [Points("bids.score.hit", len(position[0]))]

    def view(self, position, seat, voice):
        return StringValue(value=position[0])

    def save(self, position):
        return StringValue(value="/".join(position))

    def load(self, state, setup, format_version):
        require(re.fullmatch("[12]{,4}/[012]*", state.value), "value", "is malformed")
        return tuple(state.value.split("/"))
