"""Sets up games on the tiny pack, with drawn parks."""

from pathlib import Path
from textwrap import dedent

from rulekeeper.bots import choose_move
from rulekeeper.engine.match import Match
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.registry import Registry
from rulekeeper.games.tenpenny.bitboard import area_of, spell
from rulekeeper.games.tenpenny.components import TRACKS, Layout
from rulekeeper.games.tenpenny.park import Park
from rulekeeper.games.tenpenny.v1 import components_pb2
from rulekeeper.v1.game_pb2 import Move
from tests.support.playing import play, refusal_of, start, status_of, view_of

HERE = Path(__file__).parent
TINY = Registry.installed(HERE)


def dealt(players=2, seed=1, **options):
    return new_match(TINY, "tenpenny", players, seed, {"pack": "tiny", **options}).match


def drafted(match):
    for seat in match.to_move:
        match = play(match, match.legal_moves(seat)[0], seat=seat)
    return match


def ready(players=2, **options):
    """Round 1, with everyone on face A and holding $10."""
    boards = ["north", "east", "south", "west"][:players]
    return play(drafted(dealt(players, **options)), *(f"property {board} a" for board in boards))


def changed(match, position=None, **changes):
    position = (position or match.position)._replace(**changes)
    return Match(match.game, match.setup, position, Random.seeded(0))


def giving(match, seat, **changes):
    return changed(match, match.position.with_player(seat, **changes))


def with_discs(match, **spaces_by_track):
    """Move discs, in the order given: `thrill={1: 3, 2: 3}` leaves seat 2 on top."""
    position = match.position
    for track, word in TRACKS.items():
        for seat, space in spaces_by_track.get(word, {}).items():
            position = position.with_disc(track, seat, space)
    return changed(match, position)


def cells_drawn(picture, mark):
    rows = dedent(picture).split()
    return [(x, y) for y, row in enumerate(rows, 1) for x, m in enumerate(row, 1) if m == mark]


def drawn(picture):
    """Give seat 1 a park in which X is built on. Return the match and the cells drawn with #."""
    rows = tuple(dedent(picture).replace("X", ".").replace("#", ".").split())
    park = Park.on("north", Layout.drawn(components_pb2.FACE_A, 0, rows))
    park = park._replace(covered=area_of(cells_drawn(picture, "X")))
    return giving(ready(), 1, park=park), spell(cells_drawn(picture, "#"))


def legality(match, notation, seat=0):
    """Say "legal", or else the reason and its parameters. Listing and checking must agree."""
    if notation in match.legal_moves(match.mover(seat)):
        play(match, notation, seat=seat)
        return "legal"
    refusal = refusal_of(match, notation, seat)
    return " ".join([refusal.reason.name, *(f"{k}={v}" for k, v in refusal.params.items())])


def events_of(match, notation, seat=0):
    played = match.play(Move(seat=seat, notation=notation))
    return [(event.key.rpartition(".")[2], event.seat) for event in played.events]


def idle_until(match, verb):
    """Play moves that gain nothing but forced VP, until the verb is legal or the game ends."""
    while not match.over:
        legal = match.legal_moves(match.mover(0))
        if any(move.startswith(verb) for move in legal):
            break
        match = play(match, "clear" if "clear" in legal else legal[-1])
    return match


def sensible_game(players, seed):
    """Yield each position of a game on the bundled pack."""
    match, random = start("tenpenny", players, seed), Random.seeded(seed)
    yield match
    while not match.over:
        seat = match.to_move[0]
        match = play(match, choose_move(match, seat, "greedy", random), seat=seat)
        yield match


def player(match, seat):
    return view_of(match, seat).players[seat - 1]


def discs(match, track):
    """Each disc's seat and space, the leader first."""
    shown = view_of(match).tracks[list(TRACKS.values()).index(track)]
    return [(disc.seat, disc.space) for disc in shown.discs]


def lines(match, seat):
    score = status_of(match).scores[seat - 1]
    return {line.key.rpartition(".")[2]: line.points for line in score.lines}
