"""A move as words, such as `move materials asia`, and as a message."""

import re
from collections.abc import Sequence

from rulekeeper.engine.notation import Notation
from rulekeeper.engine.packs.schema import MAX_ID_LENGTH
from rulekeeper.engine.reasons import BAD_NOTATION, BAD_TYPED_MOVE
from rulekeeper.games.injawara import moves, reasons
from rulekeeper.games.injawara.components import LETTERS, MDGS, RESOURCES, Challenge, Resource
from rulekeeper.games.injawara.conversions import (
    NUMBERED_RESOURCES,
    RESOURCE_NUMBERS,
    challenge_message,
)
from rulekeeper.games.injawara.moves import Move
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb

_EXAMPLES = (
    "move materials asia",
    "solve africa 4 materials",
    "answer b",
    "stop",
    "power economic materials justice",
    "power professionals justice oceania",
    "power materials 6",
    "power politics 3",
    "power justice africa 4 materials",
    "power education",
    "decline",
)
_BARE_MOVES: dict[str, Move] = {
    "stop": moves.Stop(),
    "decline": moves.Decline(),
    "power education": moves.Retry(),
}
_BARE_SPELLINGS = {move: words for words, move in _BARE_MOVES.items()}
_RESOURCES = {resource.value: resource for resource in RESOURCES}
_MDGS = {f"{prefix}{mdg}": mdg for mdg in MDGS for prefix in ("", "mdg")}
_REGION = re.compile(rf"[a-z][a-z0-9_-]{{0,{MAX_ID_LENGTH - 1}}}")


def parse(words: Sequence[str]) -> Move:
    match words:
        case ["solve", region, mdg, resource]:
            return moves.Solve(_challenge(region, mdg, resource))
        case ["move", resource, region]:
            return moves.Travel(_resource(resource), _region(region))
        case ["answer", letter] if letter in LETTERS:
            return moves.Answer(letter)
        case ["power", "economic", one, other]:
            return moves.Exchange(*sorted((_resource(one), _resource(other)), key=RESOURCES.index))
        case ["power", "professionals", resource, region]:
            return moves.Dispatch(_resource(resource), _region(region))
        case ["power", "materials" | "politics" as power, mdg]:
            return moves.Boost(_resource(power), _mdg(mdg))
        case ["power", "justice", region, mdg, resource]:
            return moves.Dismiss(_challenge(region, mdg, resource))
    if move := _BARE_MOVES.get(" ".join(words)):
        return move
    raise BAD_NOTATION(notation=" ".join(words), example=_closest_example(words))


def spell(move: Move) -> str:
    match move:
        case moves.Travel(resource, region):
            return f"move {resource} {region}"
        case moves.Solve((region, mdg, resource)):
            return f"solve {region} {mdg} {resource}"
        case moves.Answer(letter):
            return f"answer {letter}"
        case moves.Exchange(first, second):
            return f"power economic {first} {second}"
        case moves.Dispatch(resource, region):
            return f"power professionals {resource} {region}"
        case moves.Boost(power, mdg):
            return f"power {power} {mdg}"
        case moves.Dismiss((region, mdg, resource)):
            return f"power justice {region} {mdg} {resource}"
        case _:
            return _BARE_SPELLINGS[move]


class InjawaraNotation(Notation[Move]):
    examples = _EXAMPLES
    parse = staticmethod(parse)
    spell = staticmethod(spell)

    def from_typed(self, message: pb.Move) -> Move:
        action = message.WhichOneof("action")
        if action is None:
            raise BAD_TYPED_MOVE(field="action")
        verb = [action] if action not in _RESOURCES else ["power", action]
        return parse([*verb, *_arguments(action, getattr(message, action))])

    def to_typed(self, move: Move) -> pb.Move:
        match move:
            case moves.Solve(challenge):
                return pb.Move(solve=challenge_message(challenge))
            case moves.Travel(resource, region):
                return pb.Move(move=_relocation(resource, region))
            case moves.Answer(letter):
                return pb.Move(answer=letter)
            case moves.Stop():
                return pb.Move(stop=pb.Stop())
            case moves.Decline():
                return pb.Move(decline=pb.Decline())
            case _:
                return _typed_power(move)


def _closest_example(words: Sequence[str]) -> str:
    def likeness(example: str) -> list[bool]:
        start = example.split()
        return [start[:count] == list(words[:count]) for count in (1, 2)]

    return max(_EXAMPLES, key=likeness)


def _challenge(region: str, mdg: str, resource: str) -> Challenge:
    return Challenge(_region(region), _mdg(mdg), _resource(resource))


def _resource(word: str) -> Resource:
    if word not in _RESOURCES:
        raise reasons.UNKNOWN_RESOURCE(resource=word, resources=", ".join(RESOURCES))
    return _RESOURCES[word]


def _mdg(word: str) -> int:
    if word not in _MDGS:
        raise reasons.UNKNOWN_MDG(mdg=word)
    return _MDGS[word]


def _region(word: str) -> str:
    """Whether the map has the region is for the rules to say, as it depends on the pack."""
    if not _REGION.fullmatch(word):
        raise reasons.BAD_REGION(region=word)
    return word


def _arguments(action: str, given: object) -> list[str]:
    """Convert a typed move's fields to words, so that one parser validates both forms."""

    def resource(number: pb.Resource, field: str = "resource") -> str:
        if number not in NUMBERED_RESOURCES:
            raise BAD_TYPED_MOVE(field=f"{action}.{field}")
        return NUMBERED_RESOURCES[number].value

    match given:
        case pb.Challenge():
            return [given.region.lower(), str(given.mdg), resource(given.resource)]
        case pb.Relocation():
            return [resource(given.resource), given.region.lower()]
        case pb.Exchange():
            return [resource(given.first, "first"), resource(given.second, "second")]
        case int() | str():
            return [str(given).lower()]
        case _:
            return []


def _typed_power(
    move: moves.Exchange | moves.Dispatch | moves.Boost | moves.Dismiss | moves.Retry,
) -> pb.Move:
    match move:
        case moves.Exchange(first, second):
            pair = pb.Exchange(first=RESOURCE_NUMBERS[first], second=RESOURCE_NUMBERS[second])
            return pb.Move(economic=pair)
        case moves.Dispatch(resource, region):
            return pb.Move(professionals=_relocation(resource, region))
        case moves.Boost(power, mdg):
            return pb.Move(materials=mdg) if power is Resource.MATERIALS else pb.Move(politics=mdg)
        case moves.Dismiss(challenge):
            return pb.Move(justice=challenge_message(challenge))
        case moves.Retry():
            return pb.Move(education=pb.SecondQuestion())


def _relocation(resource: Resource, region: str) -> pb.Relocation:
    return pb.Relocation(resource=RESOURCE_NUMBERS[resource], region=region)
