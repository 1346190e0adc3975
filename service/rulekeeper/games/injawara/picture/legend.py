"""The colours, captions and queries on a view that the text and SVG pictures share."""

from collections import defaultdict
from typing import NamedTuple

from rulekeeper.engine.drawing.scene import Scene
from rulekeeper.games.injawara.moves import Answer, Boost, Dispatch, Exchange, Solve, Travel
from rulekeeper.games.injawara.notation import parse
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb

InjawaraScene = Scene[pb.View, pb.Components]

_MDG_COLOURS = (
    *("#a8720a", "#5d8a1e", "#d15b1c", "#1f86ad"),
    *("#c2478a", "#c33434", "#23825a", "#4a5fb8"),
)
_MAX_MOVES_TALLIED = 6

WITHIN_REACH, FREE, ATTEMPTED = "*", "+", "?"
MARKS = {WITHIN_REACH: "within_reach", FREE: "free", ATTEMPTED: "attempted"}
"""The marks that a challenge can carry, and the messages that explain them."""


class Touched(NamedTuple):
    """The pieces that the last move acted on."""

    resources: tuple[str, ...] = ()
    mdg: int = 0
    attempt: bool = False


def mdg_colour(mdg: int) -> str:
    return _MDG_COLOURS[mdg - 1]


def resource_of(scene: InjawaraScene, challenge: pb.Challenge) -> pb.ResourceView:
    return next(each for each in scene.view.resources if each.resource == challenge.resource)


def region_name(scene: InjawaraScene, region: str) -> str:
    return next(each.name for each in scene.view.regions if each.id == region)


def challenges_in(scene: InjawaraScene, region: str) -> list[pb.ChallengeView]:
    return [each for each in scene.view.challenges if each.challenge.region == region]


def mark_of(scene: InjawaraScene, challenge: pb.ChallengeView) -> str:
    if scene.status.over:
        return ""
    if challenge.attempted:
        return ATTEMPTED
    return FREE if challenge.free else WITHIN_REACH if challenge.solve else ""


def marks_in_use(scene: InjawaraScene) -> dict[str, str]:
    used = {mark_of(scene, challenge) for challenge in scene.view.challenges}
    return {mark: scene.say(key) for mark, key in MARKS.items() if mark in used}


def prompt(scene: InjawaraScene) -> str:
    """What the team has to decide, or how it fared. A game that was cut short has neither."""
    cut_short = scene.status.over and scene.view.HasField("ballot")
    return "" if cut_short else scene.view.prompt


def describe(scene: InjawaraScene, challenge: pb.Challenge) -> str:
    return scene.say(
        "challenge",
        region=region_name(scene, challenge.region),
        mdg=challenge.mdg,
        resource=resource_of(scene, challenge).name,
    )


def next_token(scene: InjawaraScene) -> str:
    token = scene.view.next_token
    if token.HasField("challenge"):
        return describe(scene, token.challenge)
    return scene.say("minus_one") if token.HasField("minus_one") else ""


def last_move(scene: InjawaraScene) -> str:
    view = scene.view
    if not view.last_move:
        return ""
    if view.HasField("just_solved"):
        return scene.say("right", move=view.last_move, challenge=describe(scene, view.just_solved))
    wrong = isinstance(parse(view.last_move.split()), Answer)
    return scene.say("wrong" if wrong else "last_move", move=view.last_move)


def touched(view: pb.View) -> Touched:
    match parse(view.last_move.split()) if view.last_move else None:
        case Travel(resource, _) | Dispatch(resource, _):
            return Touched(resources=(resource,))
        case Exchange(first, second):
            return Touched(resources=(first, second))
        case Boost(_, mdg):
            return Touched(mdg=mdg)
        case Solve():
            return Touched(attempt=True)
    return Touched(mdg=view.just_solved.mdg)


def is_voting(scene: InjawaraScene) -> bool:
    return len(scene.seats) > 1 and not scene.status.over


def ballot_heading(scene: InjawaraScene) -> str:
    ballot = scene.view.ballot
    return scene.say(
        "last_ballot" if ballot.last else "ballot",
        number=ballot.number,
        needed=ballot.votes_needed,
        seats=len(scene.seats),
    )


def tally(scene: InjawaraScene) -> list[tuple[str, list[int]]]:
    """The leading moves with their voters. The rest are summed up in a last entry."""
    voters = defaultdict(list)
    for vote in scene.view.ballot.votes:
        voters[vote.notation].append(vote.seat)
    ranked = sorted(voters.items(), key=lambda entry: -len(entry[1]))
    if len(ranked) <= _MAX_MOVES_TALLIED:
        return ranked
    leading, rest = ranked[: _MAX_MOVES_TALLIED - 1], ranked[_MAX_MOVES_TALLIED - 1 :]
    return [*leading, (scene.say("other_moves"), [seat for _, seats in rest for seat in seats])]
