"""Checks for leaks: games that differ only in what a seat cannot know must look alike to it."""

from collections.abc import Sequence

from rulekeeper.conformance.assertions import expect, expect_same
from rulekeeper.conformance.observing import attempt, seen_by, told_to
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import SPECTATOR
from rulekeeper.engine.match import Match, Played
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Refusal

_MAX_SEATS_CHECKED = 4


def check_position(match: Match, voice: Voice, random: Random) -> None:
    for seat in _viewers(match, random):
        twin = match.redealt(seat, random)
        view = match.view(seat, voice)
        expect(isinstance(view, match.game.view_type), "a view is not of the game's view_type")
        if match.game.same_view_for_all:
            expect_same(view, match.view(SPECTATOR, voice), "the seats' views are not all the same")
        expect_same(
            (seen_by(seat, match, voice), match.legal_moves(seat)),
            (seen_by(seat, twin, voice), twin.legal_moves(seat)),
            f"seat {seat} can see a secret in its view, the scores or its moves",
        )
        key = random.fork().key
        expect_same(
            match.redealt(seat, Random(key)).state(),
            twin.redealt(seat, Random(key)).state(),
            f"a redeal for seat {seat} depends on the secrets that it replaces",
        )


def check_refusals(match: Match, seat: int, refused: Sequence[str], random: Random) -> None:
    twin = match.redealt(seat, random)
    for notation in refused:
        expect_same(
            str(attempt(match, seat, notation)),
            str(attempt(twin, seat, notation)),
            f"the refusal of {notation!r} tells seat {seat} a secret",
        )


def check_move(before: Match, played: Played, voice: Voice, random: Random) -> None:
    """A move that neither calls `turn.reveal()` nor draws at random must leak no secret."""
    if not played.reversible:
        return
    for seat in _viewers(before, random):
        if played.concealed and seat != played.seat:
            other = attempt(before, played.seat, random.choice(before.legal_moves(played.seat)))
            if isinstance(other, Refusal) or not (other.concealed and other.reversible):
                continue
        else:
            other = attempt(before.redealt(seat, random), played.seat, played.notation)
        expect_same(
            _learned_by(seat, played, voice),
            _learned_by(seat, other, voice),
            f"{played.notation!r} shows seat {seat} a secret, without calling turn.reveal()",
        )


def _learned_by(seat: int, played: Played | Refusal, voice: Voice) -> object:
    if isinstance(played, Refusal):
        return str(played)
    return seen_by(seat, played.match, voice), told_to(seat, played.events)


def _viewers(match: Match, random: Random) -> list[int]:
    return [SPECTATOR, *random.shuffled(match.seats)[:_MAX_SEATS_CHECKED]]
