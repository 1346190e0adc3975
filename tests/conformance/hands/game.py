"""A small card game that has each kind of secret: hands, a deck's order and cards face down.

Each step is a method of its own, so that a test can plant a leak in just that one.
"""

from typing import NamedTuple

from google.protobuf.wrappers_pb2 import StringValue

from rulekeeper.engine import BAD_NOTATION, Game, Notation, Points, Reasons, require

CARDS = "abcdefghijklmn"
SEATS = (1, 2)
MOVES = ("draw", *(f"{verb} {card}" for verb in ("hide", "show") for card in CARDS))
LENGTH = 6
REASONS = Reasons("hands")
NOT_HELD = REASONS.illegal("NOT_HELD")


class Position(NamedTuple):
    """Each field is some cards, but for `moves`, which has a dot for each move so far."""

    deck: str
    hand1: str
    hand2: str
    hidden1: str = ""
    hidden2: str = ""
    shown1: str = ""
    shown2: str = ""
    moves: str = ""

    def of(self, pile, seat):
        return getattr(self, f"{pile}{seat}")

    def changing(self, pile, seat, cards):
        return self._replace(**{f"{pile}{seat}": "".join(sorted(cards))})


class Words(Notation):
    examples = ("draw",)

    def parse(self, words):
        if (move := " ".join(words)) not in MOVES:
            raise BAD_NOTATION(notation=move, example="draw")
        return move

    def spell(self, move):
        return move

    def from_typed(self, message):
        return self.parse([message.value])

    def to_typed(self, move):
        return StringValue(value=move)


class Hands(Game):
    id = "hands"
    players = range(2, 3)
    reasons = REASONS
    notation = Words()
    state_type = move_type = view_type = StringValue
    piles_redealt = ("deck", "hand", "hidden")

    def start(self, setup, options, turn):
        deck = "".join(turn.random.shuffled(CARDS))
        position = Position(deck[6:], "".join(sorted(deck[:3])), "".join(sorted(deck[3:6])))
        for seat in SEATS:
            self.tell_deal(turn, seat, position.of("hand", seat))
        return position

    def tell_deal(self, turn, seat, cards):
        turn.tell("dealt", seat=seat, cards=cards, visible_to=[seat])

    def to_move(self, position):
        return [len(position.moves) % 2 + 1] if len(position.moves) < LENGTH else []

    def legal_moves(self, position, seat):
        cards = position.of("hand", seat)
        return ["draw", *(f"{verb} {card}" for verb in ("hide", "show") for card in cards)]

    def play(self, position, seat, move, turn):
        hand, position = position.of("hand", seat), position._replace(moves=position.moves + ".")
        verb, _, card = move.partition(" ")
        if verb == "draw":
            self.tell_draw(turn, seat, position.deck[0])
            hand, position = hand + position.deck[0], position._replace(deck=position.deck[1:])
            return position.changing("hand", seat, hand)
        if card not in hand:
            raise self.refusal(position, card)
        pile, tell = ("hidden", self.tell_hide) if verb == "hide" else ("shown", self.tell_show)
        tell(turn, seat, card)
        position = position.changing("hand", seat, hand.replace(card, ""))
        return position.changing(pile, seat, position.of(pile, seat) + card)

    def refusal(self, position, card):
        return NOT_HELD(card=card)

    def tell_draw(self, turn, seat, card):
        turn.reveal()
        turn.tell("drew", seat=seat, cards=card, visible_to=[seat])

    def tell_hide(self, turn, seat, card):
        turn.conceal()
        turn.tell("moved", seat=seat)

    def tell_show(self, turn, seat, card):
        turn.reveal()
        turn.tell("played", seat=seat, cards=card)

    def score(self, position, seat):
        return [Points("hands.score.cards", sum(map(CARDS.index, position.of("shown", seat))))]

    def view(self, position, seat, voice):
        secret = self._secret_piles(seat, Hands.piles_redealt)
        piles = [
            len(cards) if name in secret else cards for name, cards in position._asdict().items()
        ]
        return StringValue(value=f"{piles} {self.also_shown(position, seat)}")

    def also_shown(self, position, seat):
        return ""

    def redeal(self, position, seat, random):
        secret = self._secret_piles(seat, self.piles_redealt)
        cards = self.shuffled("".join(getattr(position, name) for name in secret), random)
        for name in secret:
            dealt = [cards.pop() for _ in getattr(position, name)]
            position = position._replace(
                **{name: "".join(dealt if name == "deck" else sorted(dealt))}
            )
        return position

    def shuffled(self, cards, random):
        return random.shuffled(sorted(cards))

    def save(self, position):
        return StringValue(value="/".join(position))

    def load(self, state, setup, format_version):
        piles = state.value.split("/")
        require(len(piles) == len(Position._fields), "value", "must have every pile")
        require("".join(sorted("".join(piles[:-1]))) == CARDS, "value", "must have each card once")
        require(len(piles[0]) + len(piles[-1]) >= LENGTH, "value", "must have cards to draw")
        return Position(*piles)

    def _secret_piles(self, seat, kinds):
        names = [name for name in Position._fields if name.startswith(kinds)]
        return [name for name in names if not name.endswith(str(seat))]
