"""Goofspiel: everybody bids for a prize at the same time, in secret."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from goofspiel.v1.goofspiel_pb2 import Move, Seat, State, View
from rulekeeper.engine import (
    FieldNotation,
    Game,
    Points,
    Random,
    Reasons,
    Setup,
    Turn,
    Voice,
    require,
)

CARDS = range(1, 14)
REASONS = Reasons("goofspiel")
NOT_IN_HAND = REASONS.illegal("NOT_IN_HAND")


@dataclass(frozen=True)
class Player:
    hand: tuple[int, ...] = tuple(CARDS)
    points: int = 0
    bid: int = 0


@dataclass(frozen=True)
class Position:
    prizes: tuple[int, ...]
    players: tuple[Player, ...]


def turn_bids_over(position: Position, turn: Turn) -> Position:
    turn.reveal()
    prize, bids = position.prizes[0], [player.bid for player in position.players]
    for seat, bid in enumerate(bids, 1):
        turn.tell("shown", seat=seat, bid=bid)
    winner = bids.index(max(bids)) + 1 if bids.count(max(bids)) == 1 else 0
    turn.tell("won" if winner else "tied", seat=winner, prize=prize)
    players = (
        Player(tuple(c for c in each.hand if c != each.bid), each.points + prize * (seat == winner))
        for seat, each in enumerate(position.players, 1)
    )
    return Position(position.prizes[1:], tuple(players))


class Goofspiel(Game[Position, Move]):
    id = "goofspiel"
    players = range(2, 5)
    reasons = REASONS
    state_type, move_type, view_type = State, Move, View
    notation = FieldNotation(Move, "bid 7")

    def start(self, setup: Setup, options: Mapping[str, str], turn: Turn) -> Position:
        return Position(tuple(turn.random.shuffled(CARDS)), (Player(),) * setup.players)

    def to_move(self, position: Position) -> Sequence[int]:
        return [seat for seat, each in enumerate(position.players, 1) if each.hand and not each.bid]

    def legal_moves(self, position: Position, seat: int) -> Sequence[str]:
        return [f"bid {card}" for card in position.players[seat - 1].hand]

    def play(self, position: Position, seat: int, move: Move, turn: Turn) -> Position:
        players = list(position.players)
        if move.bid not in players[seat - 1].hand:
            raise NOT_IN_HAND(bid=move.bid)
        players[seat - 1] = replace(players[seat - 1], bid=move.bid)
        turn.conceal()
        turn.tell("bid", seat=seat)
        position = replace(position, players=tuple(players))
        return position if self.to_move(position) else turn_bids_over(position, turn)

    def score(self, position: Position, seat: int) -> Sequence[Points]:
        return [Points("goofspiel.score.prizes", position.players[seat - 1].points)]

    def view(self, position: Position, seat: int, voice: Voice) -> View:
        own_bid = position.players[seat - 1].bid if seat else 0  # a spectator is seat 0
        return View(
            prize=position.prizes[0] if position.prizes else None,
            later_prizes=sorted(position.prizes[1:]),
            your_bid=own_bid or None,
            seats=[Seat(hand=each.hand, has_bid=bool(each.bid)) for each in position.players],
        )

    def redeal(self, position: Position, seat: int, random: Random) -> Position:
        prizes = (*position.prizes[:1], *random.shuffled(sorted(position.prizes[1:])))
        players = (
            replace(each, bid=random.choice(each.hand)) if each.bid and other != seat else each
            for other, each in enumerate(position.players, 1)
        )
        return Position(prizes, tuple(players))

    def save(self, position: Position) -> State:
        return State(**asdict(position))

    def load(self, state: State, setup: Setup, format_version: int) -> Position:
        def are_cards(cards: Sequence[int]) -> bool:
            return len(set(cards).intersection(CARDS)) == len(cards) == len(state.prizes)

        require(are_cards(state.prizes), "prizes", "must be different cards")
        require(len(state.players) == setup.players, "players", "must have one for each seat")
        require(not all(each.bid for each in state.players), "players", "must not all have bid")
        for each in state.players:
            require(are_cards(each.hand), "hand", "must have a different card for each prize")
            require(each.bid in (0, *each.hand), "bid", "must be 0, or a card in the hand")
            require(0 <= each.points <= sum(CARDS), "points", "must be a sum of prizes")
        players = (
            Player(tuple(sorted(each.hand)), each.points, each.bid) for each in state.players
        )
        return Position(tuple(state.prizes), tuple(players))
