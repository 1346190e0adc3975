"""The suite catches each kind of planted leak, and its message says what to write."""

import pytest
from google.protobuf.wrappers_pb2 import StringValue

from rulekeeper.conformance import ConformanceError, check_game
from rulekeeper.engine import Game, Points
from rulekeeper.engine.packs.reading import read_packs
from rulekeeper.engine.registry import Registry, bundled_pack_files, pack_formats
from rulekeeper.games.injawara.game import Injawara
from rulekeeper.games.tenpenny.game import Tenpenny
from tests.conformance.bookkeeping import HandsAsDealt, RowWithHistory
from tests.conformance.hands.game import NOT_HELD, Hands
from tests.engine.sealed_bids.game import SealedBids
from tests.support.plugins import changed

WRITE_REDEAL = r"Write `redeal\(self, position, seat, random\)`"
REDEAL_MORE = "`redeal` leaves it in place"
IN_THE_VIEW = "can see a secret in its view, the scores or its moves"
CONCEAL = r"call turn\.conceal\(\) in `play`"
MAKE_PRIVATE = "Give (the|that) event `?visible_to"


def showing(secret):
    return {"also_shown": lambda self, position, seat: secret(position, seat)}


def telling(step, event, *, to=lambda seat: (), flag="reveal"):
    def tell(self, turn, seat, cards):
        if flag:
            getattr(turn, flag)()
        turn.tell(
            event(cards) if callable(event) else event, seat=seat, cards=cards, visible_to=to(seat)
        )

    return {f"tell_{step}": tell}


def hinting(step, flag):
    """The event's parameters are innocent, but which event it is depends on the card."""

    def tell(self, turn, seat, card):
        getattr(turn, flag)()
        turn.tell("lucky" if card in "acegikm" else "moved", seat=seat)

    return {f"tell_{step}": tell}


def show_and_draw(self, position, seat, move, turn):
    """The event of the draw is public, and the move is legal only for a seat that has the card."""
    position = Hands.play(self, position, seat, move, turn)
    if not move.startswith("show"):
        return position
    turn.tell("drew", seat=seat, cards=position.deck[0])
    hand = position.of("hand", seat) + position.deck[0]
    return position._replace(deck=position.deck[1:]).changing("hand", seat, hand)


NO_REDEAL = {"redeal": Game.redeal}
ALL_IN_VIEW = {"view": lambda self, position, seat, voice: StringValue(value=str(position))}

IN_CARDS = {
    "no redeal": (NO_REDEAL, WRITE_REDEAL),
    "no redeal, and the deck in view": (NO_REDEAL | showing(lambda p, s: p.deck), WRITE_REDEAL),
    "no redeal, and the state as the view": (NO_REDEAL | ALL_IN_VIEW, WRITE_REDEAL),
    "a redeal that does nothing": ({"redeal": lambda self, p, seat, random: p}, REDEAL_MORE),
    "a redeal without the deck": ({"piles_redealt": ("hand", "hidden")}, REDEAL_MORE),
    "a redeal without the hands": ({"piles_redealt": ("deck", "hidden")}, REDEAL_MORE),
    "a redeal without cards face down": ({"piles_redealt": ("deck", "hand")}, REDEAL_MORE),
    "a redeal that starts from the real order": (
        {"shuffled": lambda self, cards, random: random.shuffled(cards)},
        REDEAL_MORE,
    ),
    "a redeal of the seat's own hand": (
        {"redeal": lambda self, p, seat, random: Hands.redeal(self, p, 0, random)},
        IN_THE_VIEW,
    ),
    "the state as the view": (ALL_IN_VIEW, IN_THE_VIEW),
    "the deck's order in view": (showing(lambda p, s: p.deck), IN_THE_VIEW),
    "the next card in view": (showing(lambda p, s: p.deck[0]), IN_THE_VIEW),
    "a rival's hand in view": (showing(lambda p, s: p.hand1 if s == 2 else ""), IN_THE_VIEW),
    "a hand in a spectator's view": (showing(lambda p, s: "" if s else p.hand2), "a spectator can"),
    "a leak only in the last turn": (
        showing(lambda p, s: p.deck * (len(p.moves) == 5)),
        f"shows seat . a secret|{IN_THE_VIEW}",
    ),
    "a hash of the deck in view": (showing(lambda p, s: int(p.deck, 36) % 7), IN_THE_VIEW),
    "a card face down in view": (showing(lambda p, s: p.hidden1), "see whether a concealed move"),
    "a card face down in the score": (
        {"score": lambda self, p, seat: [Points("hands.score.cards", int("0" + p.hidden1, 36))]},
        "see whether a concealed move",
    ),
    "moves listed in an order that depends on the deck": (
        {
            "legal_moves": lambda self, p, s: sorted(
                Hands.legal_moves(self, p, s), reverse=p.deck < "h"
            )
        },
        IN_THE_VIEW,
    ),
    "a refusal that says where a card is": (
        {"refusal": lambda self, p, card: NOT_HELD(card=card, in_deck=card in p.deck)},
        "the refusal of .* tells seat . a secret",
    ),
    "a public deal": (telling("deal", "dealt", flag=""), f"the set-up tells .*{MAKE_PRIVATE}"),
    "a public draw after a card is played": ({"play": show_and_draw}, MAKE_PRIVATE),
    "a spectator in the last seat, in both view and redeal": (
        {"_secret_piles": lambda self, seat, kinds: Hands._secret_piles(self, seat or 2, kinds)},
        "a spectator can see what is secret from seat 1",
    ),
    "a public draw": (telling("draw", "drew"), MAKE_PRIVATE),
    "a draw told to the wrong seat": (telling("draw", "drew", to=lambda s: [3 - s]), MAKE_PRIVATE),
    "an event that hints at a draw": (hinting("draw", "reveal"), MAKE_PRIVATE),
    "a draw that could be undone": (
        telling("draw", "drew", to=lambda seat: [seat], flag=""),
        r"without calling turn\.reveal\(\)",
    ),
    "a card face down, not concealed": (
        {"tell_hide": lambda self, turn, seat, card: None},
        CONCEAL,
    ),
    "concealed for only one seat": (
        {"tell_hide": lambda self, turn, seat, card: seat == 1 and turn.conceal()},
        CONCEAL,
    ),
    "revealed in place of concealed": (
        {"tell_hide": lambda self, turn, seat, card: turn.reveal()},
        "(?i)" + CONCEAL,
    ),
    "an event that names a card face down": (
        telling("hide", "played", flag="conceal"),
        MAKE_PRIVATE,
    ),
    "an event that hints at a card face down": (hinting("hide", "conceal"), MAKE_PRIVATE),
}


def reporting(*steps):
    def report(self, position, seat, turn):
        for step in steps:
            step(position, seat, turn)

    return {"report": report}


def conceal(position, seat, turn):
    turn.conceal()


def reveal_at_the_end(position, seat, turn):
    if "?" not in position:
        turn.reveal()


def announce(position, seat, turn):
    turn.tell("bid", seat=seat, bid=position[seat])


IN_SEALED_BIDS = {
    "no redeal": (NO_REDEAL, WRITE_REDEAL),
    "no conceal": (reporting(reveal_at_the_end), CONCEAL),
    "no conceal and no redeal": (NO_REDEAL | reporting(), WRITE_REDEAL),
    "reveal after every bid": (reporting(lambda p, seat, turn: turn.reveal()), CONCEAL),
    "a public event with the bid": (reporting(conceal, reveal_at_the_end, announce), MAKE_PRIVATE),
    "no reveal at the showdown": (reporting(conceal), r"call turn\.reveal\(\)"),
    "a redeal that keeps the bids": (
        {
            "redeal": lambda self, p, seat, random: (
                SealedBids.redeal(self, p, seat, random)[0] + p[1:]
            )
        },
        REDEAL_MORE,
    ),
    "the bids in the score": (
        {"score": lambda self, p, seat: [Points("bids.score.hit", ord(p[seat]))]},
        "see whether a concealed move",
    ),
}


def check(game):
    """With the suite's default effort, as an author would."""
    packs = read_packs(bundled_pack_files(game), pack_formats([game]))
    check_game(game.id, registry=Registry([game], packs))


@pytest.mark.parametrize("game", [Hands, SealedBids, HandsAsDealt, RowWithHistory])
def test_a_game_that_keeps_its_secrets_passes(game):
    check(game())


@pytest.mark.parametrize(
    ("game", "changes", "complaint"),
    [
        pytest.param(game, *leak, id=f"{game.id}: {name}")
        for game, leaks in [(Hands, IN_CARDS), (SealedBids, IN_SEALED_BIDS)]
        for name, leak in leaks.items()
    ],
)
def test_a_planted_leak_is_caught(game, changes, complaint):
    with pytest.raises(ConformanceError, match=complaint):
        check(changed(game, **changes))


def test_a_leak_that_needs_more_than_the_fewest_players_is_caught():
    game = changed(
        RowWithHistory,
        players=range(2, 4),
        start=lambda self, setup, options, turn: ("12", str(turn.random.below(2)) * setup.players),
        redeal=lambda self, p, seat, random: (p[0], str(random.below(2)) * len(p[1])),
        play=lambda self, p, seat, move, turn: (self.take(p[0], move), p[1]),
        view=lambda self, p, seat, voice: StringValue(value=p[0] + p[1] * (len(p[1]) == 3)),
    )
    check_game("bids", registry=Registry([game]), players=2)
    with pytest.raises(ConformanceError, match=IN_THE_VIEW):
        check(game)


@pytest.mark.parametrize("game", [Tenpenny, Injawara])
def test_a_bundled_game_fails_without_its_redeal(game):
    with pytest.raises(ConformanceError, match=WRITE_REDEAL):
        check(changed(game, **NO_REDEAL))


def test_tenpenny_fails_without_its_redeal_even_with_the_decks_in_view():
    def view(self, position, seat, voice):
        view = Tenpenny().view(position, seat, voice)
        view.decision.prompt += str(position.decks)
        return view

    with pytest.raises(ConformanceError, match=WRITE_REDEAL):
        check(changed(Tenpenny, view=view, **NO_REDEAL))
