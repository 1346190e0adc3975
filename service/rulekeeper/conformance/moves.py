"""Checks that listing, formatting and validating moves all agree."""

from collections.abc import Sequence

from rulekeeper.conformance import texts
from rulekeeper.conformance.assertions import ConformanceError, expect, expect_same
from rulekeeper.conformance.observing import attempt
from rulekeeper.engine.match import Match, Played
from rulekeeper.engine.moves import read_move
from rulekeeper.engine.notation import MAX_NOTATION_LENGTH, complete
from rulekeeper.engine.payloads import wrap
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import Move

_MOVES_TRIED = 25
_MUTATIONS_TRIED = 25
_ODD_WORDS = ("0", "-1", "99999999999", "9,99", "?", "x", "²", "٣", "語", "${seat}")
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}


def check_listed_moves(match: Match, seat: int, legal: Sequence[str], random: Random) -> None:
    expect(legal, f"seat {seat} is to move but has no legal move")
    expect(len({move.lower() for move in legal}) == len(legal), "a move is listed twice")
    expect(max(map(len, legal)) <= MAX_NOTATION_LENGTH, "a move's notation is too long")
    expect_same(sorted(legal), sorted(_reached_by_words(legal, "")), "next_words misses moves")

    few = len(legal) <= _MOVES_TRIED
    for notation in legal if few else [random.choice(legal) for _ in range(_MOVES_TRIED)]:
        played = attempt(match, seat, notation)
        if isinstance(played, Refusal):
            raise ConformanceError(f"the listed move {notation!r} was refused: {played}")
        expect_same(notation, played.notation, "a listed move is not in its canonical spelling")
        for form in _forms_of(match, notation):
            spelled = match.game.notation.spell(read_move(match.game, form))
            expect_same(notation, spelled, f"a move changed when it was sent as {form}")

    for other in match.seats:
        if other not in match.to_move:
            refused = isinstance(attempt(match, other, legal[0]), Refusal)
            expect(refused, f"seat {other} moved out of turn")


def check_mutated_moves(
    registry: Registry,
    match: Match,
    seat: int,
    legal: Sequence[str],
    history: Sequence[Played],
    random: Random,
) -> list[str]:
    """Check that mutated moves are accepted only if listed, and return the refused ones."""
    earlier = [*match.game.notation.examples, *(played.notation for played in history)]
    listed = set(legal)
    refused = []
    for _ in range(_MUTATIONS_TRIED):
        notation = _mutated(random.choice(legal), random.choice(earlier), legal, random)
        played = attempt(match, seat, notation)
        if isinstance(played, Refusal):
            texts.check_refusal(registry, match, played)
            refused.append(notation)
        else:
            expect(played.notation in listed, f"{notation!r} is accepted but not listed")
    return refused


def build_word_by_word(legal: Sequence[str], random: Random) -> str:
    """Choose as a frontend does. Rare kinds of move come up as often as common ones."""
    prefix = ""
    while True:
        found = complete(legal, prefix)
        word = random.choice([*found.next_words, ""] if found.complete else found.next_words)
        if not word:
            return prefix
        legal, prefix = found.moves, f"{prefix} {word}".lstrip()


def _reached_by_words(moves: Sequence[str], prefix: str) -> list[str]:
    found = complete(moves, prefix)
    reached = [prefix] if found.complete else []
    for word in found.next_words:
        reached += _reached_by_words(found.moves, f"{prefix} {word}".lstrip())
    return reached


def _forms_of(match: Match, notation: str) -> list[Move]:
    typed = Move()
    action = read_move(match.game, Move(notation=notation))
    wrap(match.game.notation.to_typed(action), typed.typed)
    return [
        typed,
        Move(notation=notation, typed=typed.typed),
        Move(notation=notation.upper()),
        Move(notation=notation.translate(_FULL_WIDTH)),
    ]


def _mutated(notation: str, earlier: str, legal: Sequence[str], random: Random) -> str:
    words = notation.split()
    place = random.below(len(words))
    donors = random.choice([earlier, random.choice(legal)]).split()
    match random.below(6):
        case 0:
            return earlier
        case 1:
            del words[place]
        case 2:
            words.append(random.choice(donors))
        case 3:
            words[place] = random.choice(_ODD_WORDS)
        case 4:
            words[place] = words[place][:-1] + str(random.below(10))
        case _:
            words[place] = donors[min(place, len(donors) - 1)]
    return " ".join(words)
