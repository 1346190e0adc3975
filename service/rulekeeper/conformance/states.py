"""Checks that a state survives a round trip, and that a damaged one never causes a crash."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from rulekeeper.conformance.assertions import ConformanceError, expect, expect_same
from rulekeeper.conformance.observing import attempt, seen_by
from rulekeeper.conformance.pictures import pictures_of
from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.match import Match
from rulekeeper.engine.payloads import is_map, wrap
from rulekeeper.engine.pictures import PictureContext
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import GameState

_DAMAGES_TRIED = 8
_DAMAGES_PER_PICTURE = 8
_ODD_NUMBERS = (0, 1, 2, 3, 7, -1, 101, 2**31 - 1, -(2**31))
_ODD_TEXTS = ("", "?", "0,0", "99999999,99999999", "x" * 300)


def check_round_trip(registry: Registry, match: Match) -> Match:
    """Send the state through binary and JSON, and return the match that comes out."""
    state = match.state()
    as_json = json_format.MessageToJson(GameState.FromString(state.SerializeToString()))
    try:
        reopened = open_state(registry, json_format.Parse(as_json, GameState()), match.setup.pack)
    except Refusal as refusal:
        raise ConformanceError(f"a state from real play was refused: {refusal}") from None

    expect_same(state, reopened.state(), "a state changed on its way out and back")
    voice = registry.catalogue.voice().knowing(match.texts)
    for seat in match.to_move[:2] or (1,):
        expect_same(
            (seen_by(seat, match, voice), match.legal_moves(seat)),
            (seen_by(seat, reopened, voice), reopened.legal_moves(seat)),
            "a state loses something that the position has",
        )
    return reopened


def check_damaged_states(registry: Registry, match: Match, random: Random) -> None:
    """Whatever `load` lets through has to be playable and drawable."""
    for _ in range(_DAMAGES_TRIED):
        state = match.state()
        data = match.game.state_type.FromString(state.data.value)
        if random.below(8):
            with suppress(ValueError):  # the odd value does not fit the field
                _damage(*random.choice(list(_fields_in(data))), random)
            wrap(data, state.data)
        else:
            state.data.value = state.data.value[: random.below(len(state.data.value) + 1)]
        try:
            _use(registry, state, match, random)
        except Exception as error:
            error.add_note(f"With this damaged state, which `load` did not refuse:\n{state}")
            raise


def _use(registry: Registry, state: GameState, original: Match, random: Random) -> None:
    try:
        match = open_state(registry, state, original.setup.pack)
    except Refusal:
        return
    voice = registry.catalogue.voice()
    viewer = random.choice(match.seats)
    seen_by(viewer, match, voice)
    if state != original.state() and not random.below(_DAMAGES_PER_PICTURE):
        pictures_of(match, viewer, voice, PictureContext())
    if match.over:
        return
    seat = random.choice(match.to_move)
    legal = match.legal_moves(seat)
    expect(legal and seat in match.seats, f"seat {seat} is to move but cannot")
    played = attempt(match, seat, random.choice(legal))
    if isinstance(played, Refusal):
        raise ConformanceError(f"a listed move was refused: {played}")
    seen_by(seat, played.match, voice)
    played.match.state()


def _fields_in(message: Message) -> Iterator[tuple[Message, Any]]:
    for field in message.DESCRIPTOR.fields:
        yield message, field
    for field, value in message.ListFields():
        if field.message_type and not is_map(field):
            for child in value if field.is_repeated else [value]:
                yield from _fields_in(child)


def _damage(message: Message, field: Any, random: Random) -> None:
    value = getattr(message, field.name)
    if is_map(field) or (field.message_type and not field.is_repeated) or not random.below(6):
        message.ClearField(field.name)
    elif not field.is_repeated:
        setattr(message, field.name, _odd_value(field, value, random))
    elif value:
        place = random.below(len(value))
        match random.below(2 if field.message_type else 3):
            case 0:
                del value[place]
            case 1:
                value.append(value[place])
            case _:
                value[place] = _odd_value(field, value[place], random)


def _odd_value(field: Any, value: Any, random: Random) -> Any:
    match field.type:
        case FieldDescriptor.TYPE_BOOL:
            return not value
        case FieldDescriptor.TYPE_STRING:
            return random.choice((*_ODD_TEXTS, value[:-1], value[::-1]))
        case FieldDescriptor.TYPE_BYTES:
            return value[:-1]
        case _:
            return random.choice((*_ODD_NUMBERS, value - 1, value + 1))
