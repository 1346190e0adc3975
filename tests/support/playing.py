"""Plays games straight through the engine."""

from functools import cache

import pytest

from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import Move, Status


@cache
def installed():
    return Registry.installed()


def start(game, players=0, seed=1, **options):
    return new_match(installed(), game, players, seed, options).match


def play(match, *notations, seat=0):
    for notation in notations:
        match = match.play(Move(seat=seat, notation=notation)).match
    return match


def refusal_of(match, notation, seat=0):
    with pytest.raises(Refusal) as caught:
        play(match, notation, seat=seat)
    return caught.value


def status_of(match):
    status = Status()
    match.write_status(status, installed().catalogue.voice())
    return status


def view_of(match, seat=0, language="en"):
    return match.view(seat, installed().catalogue.voice(language))
