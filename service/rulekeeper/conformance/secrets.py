"""Checks for leaks: games that differ only in what a seat cannot know must look alike to it.

`redeal` says what is secret, so it is checked too, against what each seat is really shown.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from rulekeeper.conformance.assertions import ConformanceError, expect, expect_same
from rulekeeper.conformance.observing import attempt
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.match import Match, Played
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.secrecy.audit import has_redeal, spectator_knows_more
from rulekeeper.engine.secrecy.outcomes import (
    Outcome,
    outcome_of_move,
    outcome_of_set_up,
    seen_by,
)
from rulekeeper.engine.secrecy.pairs import Pair, pairs_by_choice, pairs_by_luck, similar_moves
from rulekeeper.engine.turn import told_to

_MAX_SEATS_CHECKED = 4
_DRAWS_CHANGED_IN_SET_UP = 40
_DRAWS_CHANGED = 4
_MAX_DRAWS_CHANGED = 400

_WRITE_REDEAL = (
    "Write `redeal(self, position, seat, random)`, which returns the position with all that the"
    " seat cannot see dealt again at random. Without it, bots are shown the real secrets"
)


def check_set_up(match: Match, options: Mapping[str, str], random: Random) -> None:
    step = partial(outcome_of_set_up, match.game, match.setup, options)
    pairs = pairs_by_luck(step, random, _DRAWS_CHANGED_IN_SET_UP)
    _check_pairs(pairs, _viewers(match, random), random)


def check_position(match: Match, voice: Voice, random: Random) -> None:
    for seat in _viewers(match, random):
        twin = match.redealt(seat, random)
        view = match.view(seat, voice)
        expect(isinstance(view, match.game.view_type), "a view is not of the game's view_type")
        if match.game.same_view_for_all:
            expect_same(view, match.view(SPECTATOR, voice), "the seats' views are not all the same")
        expect_same(
            seen_by(seat, match),
            seen_by(seat, twin),
            f"{_named(seat)} can see a secret in its view, the scores or its moves."
            " If it may know that, `redeal` must keep it",
        )
        expect(
            not spectator_knows_more(match, seat, random),
            f"a spectator can see what is secret from seat {seat}. A spectator is seat 0, so"
            " check for `players[seat - 1]` in `view` and `redeal`, which would be the last seat",
        )
        key = random.fork().key
        expect_same(
            match.redealt(seat, Random(key)).state(),
            twin.redealt(seat, Random(key)).state(),
            f"a redeal for {_named(seat)} depends on the secrets that it replaces."
            " Sort the hidden cards before you shuffle them",
        )


def check_refusals(match: Match, seat: int, refused: Sequence[str], random: Random) -> None:
    twin = match.redealt(seat, random)
    for notation in refused:
        expect_same(
            str(attempt(match, seat, notation)),
            str(attempt(twin, seat, notation)),
            f"the refusal of {notation!r} tells seat {seat} a secret",
        )


def check_move(before: Match, played: Played, random: Random) -> None:
    seat, notation, viewers = played.seat, played.notation, _viewers(before, random)
    legal, step = before.legal_moves(seat), partial(outcome_of_move, before, seat, notation)
    others = [*similar_moves(legal, notation), random.choice(legal)]
    choices = list(pairs_by_choice(before, seat, notation, others, random.fork()))
    for pair in choices:
        for viewer in viewers:
            _check_concealment(pair, viewer, random.fork().key)
    _check_pairs([*choices, *pairs_by_luck(step, random, _DRAWS_CHANGED)], viewers, random)

    if has_redeal(before.game):
        _check_events_of_other_deals(before, played, viewers, random)
        for viewer in viewers:
            _check_undo(before, played, viewer, random)
    else:
        turn = step(random.fork()).turn
        is_revealing = turn.revealed and not turn.random.draws
        called = "turn.conceal()" if turn.concealed else "turn.reveal()" if is_revealing else ""
        expect(
            not called,
            f"{notation!r} calls {called}, so the game has secrets. {_WRITE_REDEAL}."
            " If it has none, remove the call",
        )


def _check_concealment(pair: Pair, viewer: int, key: bytes) -> None:
    """The log may not tell a seat a move that its view does not."""
    one, other = pair
    both = f"{one.notation!r} or {other.notation!r}"
    if pair.is_secret_choice(viewer, key):
        hidden = (
            f"the view of {_named(viewer)} does not show whether seat {one.mover} played {both}"
        )
        expect(
            one.turn.concealed,
            f"{hidden}, but the log would. If the move is secret, call turn.conceal() in `play`."
            " If it is public, show it in the view",
        )
        expect_same(
            one.events_for(viewer),
            other.events_for(viewer),
            f"{hidden}, but an event does. Give that event visible_to=[seat]",
        )
    elif viewer != one.mover and all(_stays_concealed(each) for each in pair):
        expect_same(
            seen_by(viewer, one.match),
            seen_by(viewer, other.match),
            f"{_named(viewer)} can see whether a concealed move was {both}. Leave it out of the"
            " view and the scores, or call turn.reveal() when it is turned over",
        )


def _stays_concealed(outcome: Outcome) -> bool:
    return outcome.turn.concealed and not outcome.turn.revealed


def _check_pairs(pairs: Iterable[Pair], viewers: Sequence[int], random: Random) -> None:
    for pair in pairs:
        for viewer in viewers:
            if pair.shows_bots_a_secret(viewer, key := random.fork().key):
                raise _redeal_fault(pair, viewer)
            _check_log(pair, viewer, key)


def _check_events_of_other_deals(
    before: Match, played: Played, viewers: Sequence[int], random: Random
) -> None:
    """Play the same move in positions that the mover cannot tell from this one."""
    seat, notation, luck = played.seat, played.notation, random.fork().key

    def redeal_and_play(generator: Random) -> Outcome:
        return outcome_of_move(before.redealt(seat, generator), seat, notation, Random(luck))

    with suppress(Refusal):  # a fault that the check of listed moves reports better
        # Two whole deals soon show a suspect. Deals that differ by one draw confirm it.
        deals = Pair(redeal_and_play(random.fork()), redeal_and_play(random.fork()))
        is_suspect = any(_tells_a_secret(deals, viewer, luck) for viewer in viewers)
        draws = _MAX_DRAWS_CHANGED if is_suspect else _DRAWS_CHANGED
        for pair in pairs_by_luck(redeal_and_play, random, draws):
            for viewer in viewers:
                _check_log(pair, viewer, luck)


def _check_undo(before: Match, played: Played, viewer: int, random: Random) -> None:
    seat, notation = played.seat, played.notation
    if played.reversible and (viewer == seat or not played.concealed):
        other = attempt(before.redealt(viewer, random), seat, notation)
        if not isinstance(other, Refusal):
            expect_same(
                (seen_by(viewer, played.match), told_to(viewer, played.events)),
                (seen_by(viewer, other.match), told_to(viewer, other.events)),
                f"{notation!r} shows {_named(viewer)} a secret, without calling turn.reveal()."
                " Call that, so that the move cannot be undone, or else keep the secret hidden",
            )


def _tells_a_secret(pair: Pair, viewer: int, key: bytes) -> bool:
    """Whether an event tells a seat what the game goes on treating as a secret from it."""
    # A mover may be given a private look.
    audience = SPECTATOR if viewer == pair.one.mover else viewer
    return (
        not pair.have_same_events(audience)
        and pair.look_alike(viewer)
        and pair.are_redealt_alike(viewer, key)
    )


def _check_log(pair: Pair, viewer: int, key: bytes) -> None:
    if _tells_a_secret(pair, viewer, key):
        expect_same(
            pair.one.events_for(viewer),
            pair.other.events_for(viewer),
            f"the log of {_step(pair.one)} tells {_named(viewer)} a secret. Give the event"
            " `visible_to`. If the seat may know it, have `redeal` keep it",
        )


def _redeal_fault(pair: Pair, viewer: int) -> ConformanceError:
    remedy = _WRITE_REDEAL
    if has_redeal(pair.one.match.game):
        remedy = "`redeal` leaves it in place, so bots would see it. Deal it again there"
    return ConformanceError(
        f"after {_step(pair.one)}, {_named(viewer)} cannot tell these two states apart, so their"
        f" difference is a secret. {remedy}. If it is no secret, show it in the view"
        f"\n--- one:\n{pair.one.state}\n--- the other:\n{pair.other.state}"
    )


def _step(outcome: Outcome) -> str:
    return repr(outcome.notation) if outcome.mover else "the set-up"


def _named(viewer: int) -> str:
    return f"seat {viewer}" if viewer else "a spectator"


def _viewers(match: Match, random: Random) -> list[int]:
    return [*random.shuffled(match.seats)[:_MAX_SEATS_CHECKED], SPECTATOR]
