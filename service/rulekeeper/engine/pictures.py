"""Pictures of a match, drawn from what one seat may know."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.drawing.fields import list_fields, lists_of_length
from rulekeeper.engine.drawing.page import Captions, svg_document
from rulekeeper.engine.drawing.scene import Scene
from rulekeeper.engine.drawing.styled import Line, StyledText, paragraph
from rulekeeper.engine.drawing.text_figure import text_figure
from rulekeeper.engine.match import Match
from rulekeeper.engine.new_match import set_up
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.reasons import UNKNOWN_PICTURE_FORMAT
from rulekeeper.engine.refusals import Refusal
from rulekeeper.v1.game_pb2 import PICTURE_FORMAT_TEXT, PictureFormat, Status

_MAX_NAMES_LISTED = 4


class PictureContext(NamedTuple):
    """What a picture shows that the match does not know, such as a table's players."""

    names: Mapping[int, str] = {}
    """The players' names, by seat."""
    status: Status | None = None
    """Replaces the match's own status, as when a resignation ended it."""
    remark: str = ""
    """A sentence for under the headline, such as how the match ended."""
    absences: Mapping[int, str] = {}
    """A word such as "resigned" for each seat whose player has gone."""


_NO_CONTEXT = PictureContext()
_seat_sized: dict[tuple[type, int], frozenset[str]] = {}


def draw(
    kind: PictureFormat,
    match: Match,
    seat: int,
    voice: Voice,
    context: PictureContext = _NO_CONTEXT,
) -> tuple[str, str]:
    """Draw a match in the format that a request names. Return the picture and its media type."""
    if kind == PICTURE_FORMAT_TEXT:
        return draw_text(match, seat, voice, context).plain, "text/plain; charset=utf-8"
    if kind not in PictureFormat.values():
        raise UNKNOWN_PICTURE_FORMAT(format=kind)
    return draw_svg(match, seat, voice, context), "image/svg+xml"


def draw_text(
    match: Match, seat: int, voice: Voice, context: PictureContext = _NO_CONTEXT
) -> StyledText:
    """Draw a match for a fixed-width font, as a seat or a SPECTATOR sees it."""
    scene = _scene(match, seat, voice, context)
    return StyledText(
        [
            *paragraph(scene.voice.say(f"{match.game.id}.name"), bold=True),
            *paragraph(_headline(match, scene)),
            *paragraph(context.remark),
            (),
            *_lines(match, scene),
        ]
    )


def draw_svg(match: Match, seat: int, voice: Voice, context: PictureContext = _NO_CONTEXT) -> str:
    """Draw a match as a self-contained SVG document, as a seat or a SPECTATOR sees it."""
    scene = _scene(match, seat, voice, context)
    figure = match.game.draw_figure(scene) or text_figure(_lines(match, scene))
    language, title = scene.voice.look_up(f"{match.game.id}.name")
    headline = _headline(match, scene)
    description = " / ".join(filter(None, [headline, context.remark, _scores(match, scene)]))
    return svg_document(figure, Captions(title, headline, context.remark, description, language))


def _scene(match: Match, seat: int, voice: Voice, context: PictureContext) -> Scene[Any, Any]:
    voice = voice.knowing(match.texts)
    status = context.status
    if status is None:
        status = Status()
        match.write_status(status, voice)
    view = match.view(seat, voice)
    components = match.game.components(match.setup.pack, voice)
    return Scene(
        match.game.id, seat, view, components, status, voice, context.names, context.absences
    )


def _lines(match: Match, scene: Scene[Any, Any]) -> Sequence[Line]:
    return match.game.draw_text(scene) or list_fields(scene, _seat_sized_lists(match, scene.voice))


def _seat_sized_lists(match: Match, voice: Voice) -> frozenset[str]:
    """The lists in a new game's view that have as many entries as there are seats."""
    game, players = match.game, match.setup.players
    if (type(game), players) not in _seat_sized:
        options = {option.name: option.default for option in game.options}
        with suppress(Refusal):  # the default options may not suit this many players
            match = set_up(game, match.setup, options, Random.seeded(0)).match
        _seat_sized[type(game), players] = lists_of_length(match.view(1, voice), players)
    return _seat_sized[type(game), players]


def _headline(match: Match, scene: Scene[Any, Any]) -> str:
    """Say who is to move, or who won."""
    status = scene.status
    if not status.over:
        return scene.stock("headline.to_move", names=_listed(scene, status.to_move))
    if not (status.winners or match.over):
        return scene.stock("headline.over")
    if match.game.cooperative:
        return scene.stock("headline.team_won" if status.winners else "headline.team_lost")
    outcome = {0: "nobody_won", 1: "won"}.get(len(status.winners), "shared_win")
    return scene.stock(f"headline.{outcome}", names=_listed(scene, status.winners))


def _listed(scene: Scene[Any, Any], seats: Sequence[int]) -> str:
    shown = seats if len(seats) <= _MAX_NAMES_LISTED else seats[: _MAX_NAMES_LISTED - 1]
    names = scene.stock("comma").join(map(scene.name, shown))
    more = len(seats) - len(shown)
    return scene.stock("and_more", names=names, count=more) if more else names


def _scores(match: Match, scene: Scene[Any, Any]) -> str:
    if match.game.cooperative and len(set(map(scene.total, scene.seats))) == 1:
        return scene.stock("score", name=scene.stock("team"), points=scene.total(1))
    return scene.stock("comma").join(
        scene.stock("score", name=scene.name(seat), points=scene.total(seat))
        for seat in scene.seats
    )
