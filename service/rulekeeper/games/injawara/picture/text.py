"""The text picture."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rulekeeper.engine.drawing.styled import Line, Span, line, paragraph, sections, table
from rulekeeper.engine.drawing.text_layout import shorten
from rulekeeper.games.injawara.picture import legend
from rulekeeper.games.injawara.picture.legend import InjawaraScene, mdg_colour
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb

_MAX_TRACK_COLUMNS = 20
_TICKS = {True: Span("[x] ", "#2f9558", bold=True), False: Span("[ ] ", dim=True)}
_LAST = "<<"


def draw_text(scene: InjawaraScene) -> list[Line]:
    view = scene.view
    standing = scene.say("standing", round=view.round, points=scene.total(1))
    return sections(
        paragraph(standing),
        [row for region in view.regions for row in _region(scene, region)],
        _markers(scene),
        _resources(scene),
        _notes(scene),
        _team(scene),
        [*paragraph(legend.prompt(scene), bold=True), *_question(scene)],
    )


def _region(scene: InjawaraScene, region: pb.RegionView) -> list[Line]:
    """Shows the region's id too, since moves use it."""
    name = Span(shorten(region.name, 24), bold=True)
    heading = line(_TICKS[region.ticked], name, " ")
    rows = paragraph(f"({region.id}) -> {', '.join(region.links)}", heading, dim=True)
    comma = scene.stock("comma")
    if here := [each.name for each in scene.view.resources if each.region == region.id]:
        rows += paragraph(scene.say("resources_here", resources=comma.join(here)), "    ")
    tokens = [_challenge(scene, each) for each in legend.challenges_in(scene, region.id)]
    return rows + [line("    ", *tokens[start : start + 3]) for start in range(0, len(tokens), 3)]


def _challenge(scene: InjawaraScene, shown: pb.ChallengeView) -> Line:
    mdg, resource = shown.challenge.mdg, legend.resource_of(scene, shown.challenge)
    return line(
        Span(f"({mdg} {shorten(resource.name, 16)})", mdg_colour(mdg), bold=True),
        Span(legend.mark_of(scene, shown), bold=True),
        " ",
    )


def _markers(scene: InjawaraScene) -> list[Line]:
    view = scene.view
    last = legend.touched(view).mdg
    return table(
        (
            [
                line(_TICKS[marker.ticked], shorten(marker.name, 36)),
                _track(marker, len(view.track) - 1),
                Span(str(marker.value), bold=True),
                line(
                    Span("v " if marker.mdg in view.threatened_mdgs else "", "#d2493a", bold=True),
                    _LAST if marker.mdg == last else "",
                ),
            ]
            for marker in view.markers
        ),
        right={2},
    )


def _track(marker: pb.MarkerView, top_box: int) -> Line:
    length = min(top_box, _MAX_TRACK_COLUMNS)
    filled = -(-marker.box * length // top_box)
    return line(Span("#" * filled, mdg_colour(marker.mdg)), Span("." * (length - filled), dim=True))


def _resources(scene: InjawaraScene) -> list[Line]:
    moved = legend.touched(scene.view).resources
    return table(
        [
            Span(shorten(resource.name, 16), bold=True),
            Span(resource.id, dim=True),
            shorten(legend.region_name(scene, resource.region), 20)
            + f" {_LAST}" * (resource.id in moved),
            Span(
                shorten(scene.say("unlocked" if resource.unlocked else "locked"), 18),
                bold=resource.unlocked,
                dim=not resource.unlocked,
            ),
        ]
        for resource in scene.view.resources
    )


def _notes(scene: InjawaraScene) -> list[Line]:
    view = scene.view
    notes = legend.marks_in_use(scene)
    if view.threatened_mdgs:
        notes["v"] = scene.say("threatened")
    rows = [row for mark, note in notes.items() for row in paragraph(note, f"{mark}  ", dim=True)]
    if token := legend.next_token(scene):
        rows += paragraph(scene.say("next_is", token=token))
        rows += paragraph(scene.say("bag", count=view.tokens_in_bag))
    marked = legend.touched(view)
    lead = f"{_LAST} " if marked.resources or marked.mdg else ""
    return rows + paragraph(legend.last_move(scene), lead)


def _team(scene: InjawaraScene) -> list[Line]:
    rows = []
    if legend.is_voting(scene):
        rows += paragraph(legend.ballot_heading(scene), bold=True)
        for move, voters in legend.tally(scene):
            rows += paragraph(f"{move}: {_listed(scene, voters)}", f"{len(voters):>3}  ")
        rows += paragraph(scene.say("waiting_for", names=_listed(scene, scene.status.to_move)))
    elif scene.names:
        rows += paragraph(scene.say("team", names=_listed(scene, scene.seats)))
    for absence in sorted(set(scene.absences.values())):
        gone = [seat for seat, word in scene.absences.items() if word == absence]
        rows += paragraph(f"{_listed(scene, gone)} ({absence})", dim=True)
    return rows


def _listed(scene: InjawaraScene, seats: Iterable[int]) -> str:
    return scene.stock("comma").join(_names(scene, sorted(seats)))


def _names(scene: InjawaraScene, seats: list[int]) -> Iterator[str]:
    """Name each player, but give a run of nameless seats as a range."""
    for (_, named), entries in groupby(
        enumerate(seats), lambda entry: (entry[1] - entry[0], entry[1] in scene.names)
    ):
        run = [seat for _, seat in entries]
        if named or len(run) < 3:
            yield from map(scene.name, run)
        else:
            yield scene.say("seats", first=run[0], last=run[-1])


def _question(scene: InjawaraScene) -> list[Line]:
    question = scene.view.question
    if scene.status.over:
        return []
    rows = paragraph(question.text)
    for option in question.options:
        rows += paragraph(option.text, Span(f"  {option.letter}) ", bold=True))
    return rows
