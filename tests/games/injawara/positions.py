"""Lays positions out on the bundled map, and plays them.

    north-america ── europe ── asia
          │            │        │
    south-america ── africa   oceania

The resources start as Politics, Education, Economic (top row) and Justice, Professionals,
Materials (bottom row). Every marker starts on 30, and a box is worth 10.
"""

from collections import Counter

from rulekeeper.engine.match import Match
from rulekeeper.engine.randomness import Random
from rulekeeper.games.injawara.components import MDGS, MINUS_ONE, Challenge, Resource
from rulekeeper.v1.game_pb2 import Move
from tests.support.playing import refusal_of, start, view_of

HARMLESS = "north-america 1 justice"
"""A token that costs nothing when it comes, while a test leaves North America empty."""


def token(words):
    if words == "-1":
        return MINUS_ONE
    region, mdg, resource = words.split()
    return Challenge(region, int(mdg), Resource(resource))


def laid_out(*challenges, coming=HARMLESS, unlocked=(), markers=None, ticked_but=None, **options):
    """`ticked_but` ticks every MDG and region except those that it lists."""
    match = start("injawara", **options)
    position, box = match.position, match.position.box
    board = tuple(map(token, challenges))
    extra = [each for each in (*board, token(coming)) if each is not MINUS_ONE]
    tokens = (*box.challenges, *extra)
    position = position._replace(
        box=box._replace(challenges=tokens, copies=Counter(tokens)),
        challenges=board,
        next_token=token(coming),
        unlocked=frozenset(map(Resource, unlocked)),
        markers={
            **position.markers,
            **{mdg: value // 10 for mdg, value in (markers or {}).items()},
        },
    )
    if ticked_but is not None:
        position = position._replace(
            ticked_mdgs=frozenset(MDGS) - set(ticked_but),
            ticked_regions=frozenset(box.regions) - set(ticked_but),
        )
    return holding(match, position)


def holding(match, position, luck=7):
    return Match(match.game, match.setup, position, Random.seeded(luck))


def spelt(match, step):
    """The steps "right" and "wrong" answer the open question that way."""
    if step not in ("right", "wrong"):
        return step
    question = match.position.question
    wrong = next(letter for letter in question.letters if letter != question.right)
    return f"answer {question.right if step == 'right' else wrong}"


def played(match, step, seat=0):
    return match.play(Move(seat=seat, notation=spelt(match, step)))


def after(match, *steps):
    """Every seat votes for each step, until the team has taken it."""
    for step in steps:
        result = played(match, step, match.to_move[0])
        while not result.closed_decision:
            result = played(result.match, step, result.match.to_move[0])
        match = result.match
    return match


def refused(match, notation):
    assert notation not in match.legal_moves(1)
    return refusal_of(match, notation, seat=1).reason.name


def told(result):
    return [event.key.rpartition(".")[2] for event in result.events]


def values(match):
    return [marker.value for marker in view_of(match).markers]


def changed(match):
    """The markers that are not on their starting value."""
    return {marker.mdg: marker.value for marker in view_of(match).markers if marker.value != 30}


def ticks(match):
    view = view_of(match)
    return {m.mdg for m in view.markers if m.ticked} | {r.id for r in view.regions if r.ticked}


def unlocked(match):
    return {resource.id for resource in view_of(match).resources if resource.unlocked}


def place_of(resource, match):
    return next(each.region for each in view_of(match).resources if each.id == resource)


def on_board(match):
    return [" ".join(map(str, challenge)) for challenge in match.position.challenges]
