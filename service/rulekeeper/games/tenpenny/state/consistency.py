"""Cross-field validation: refuses a position that no real game could reach."""

from collections import Counter

from rulekeeper.engine.reasons import IMPOSSIBLE_STATE, require
from rulekeeper.games.tenpenny.actions import BANK_MONEY
from rulekeeper.games.tenpenny.components import DECKS, MONEY_ICONS, TRACKS, Piece
from rulekeeper.games.tenpenny.position import (
    BASIC_INCOME,
    CONCESSIONS_PER_PLAYER,
    GOALS_DEALT,
    ROUNDS,
    WORKERS,
    Position,
)
from rulekeeper.games.tenpenny.rounds import BONUS_VP, JOY_MONEY
from rulekeeper.games.tenpenny.setup import STARTING_MONEY
from rulekeeper.games.tenpenny.tracks import FIRST_SPACE
from rulekeeper.games.tenpenny.v1 import components_pb2
from rulekeeper.games.tenpenny.v1 import state_pb2 as pb

_SET_UP = (pb.PHASE_GOALS, pb.PHASE_PROPERTY)
_AFTER_ACTIONS = (pb.PHASE_BONUS, pb.PHASE_ADVERTISING, pb.PHASE_OVER)
_PHASES = {*_SET_UP, pb.PHASE_ACTIONS, *_AFTER_ACTIONS, pb.PHASE_CAROUSEL}
_OPEN_SPACES = (pb.ACTION_BANK, pb.ACTION_CLEAR, pb.ACTION_CONTRACT, pb.ACTION_EXPAND)
_SPACES = {
    *((pb.ACTION_BUILD, deck) for deck in DECKS),
    *((action, components_pb2.DECK_UNSPECIFIED) for action in _OPEN_SPACES),
}
_MISSING_WORK = "must have left their tiles and boards in the parks"
_MAX_ICON_MONEY = max(MONEY_ICONS.values())


def check_position(position: Position) -> None:
    _check_markers(position)
    _check_goals(position)
    _check_properties_and_discs(position)
    _check_workers(position)
    _check_work_done(position)
    for seat in position.seats:
        _check_gains(position, seat)
    placed = [tile.piece for player in position.players for tile in player.park.tiles]
    _check_attractions(position, placed)
    _check_concessions(position, placed)
    _check_expansions(position)


def _check_markers(position: Position) -> None:
    phase, seats, round_number = position.phase, position.seats, position.round
    require(phase in _PHASES, "phase", "must be a phase")
    require(phase not in _SET_UP or round_number == 1, "round", "must be 1 during set-up")
    require(phase != pb.PHASE_OVER or round_number == ROUNDS, "round", "must be 5 at the end")
    require(phase != pb.PHASE_CAROUSEL or round_number < ROUNDS, "round", "must not be the last")
    require(position.shovel in seats, "shovel_seat", "must be a seat")
    require(
        position.bonus_track in (TRACKS if phase == pb.PHASE_BONUS else (0,)),
        "bonus_track",
        "must be a track in the bonus phase, and only then",
    )
    require(
        position.advertiser in (seats if phase == pb.PHASE_ADVERTISING else (0,)),
        "advertiser",
        "must be a seat in the advertising phase, and only then",
    )
    require(
        not position.extra_worker
        or (position.extra_worker in seats and (round_number > 1 or _past_thrill(position))),
        "extra_worker_seat",
        "must be 0, or a seat that has had a Thrill bonus",
    )
    require(
        position.carousel in (DECKS if round_number > 1 else (components_pb2.DECK_SOUVENIR,)),
        "carousel",
        "must be a deck, and in round 1 the souvenir shops",
    )
    builders = [seat for seat in seats if position.player(seat).park.tiles]
    require(
        position.last_tile_seat in (builders or (0,)),
        "last_tile_seat",
        "must be a seat that has a tile, or 0 if none has",
    )
    require(
        position.last_move_seat in (seats if position.last_move else (0,)),
        "last_move_seat",
        "must be a seat if there is a last move, and only then",
    )


def _past_thrill(position: Position) -> bool:
    return position.phase >= pb.PHASE_BONUS and position.bonus_track != components_pb2.TRACK_THRILL


def _check_goals(position: Position) -> None:
    dealt: list[str] = []
    undecided = False
    for player in position.players:
        hand = [*player.goals, player.discarded_goal] if player.discarded_goal else player.goals
        in_order = list(player.goals) == sorted(player.goals)
        require(len(hand) == GOALS_DEALT and in_order, "goals", "must be a hand, in order of id")
        undecided |= not player.discarded_goal
        dealt += hand
    known = position.box.goals.keys() & dealt
    require(len(known) == len(dealt), "goals", "must be different goals of the pack's")
    drafting = position.phase == pb.PHASE_GOALS
    require(undecided == drafting, "phase", "must be the goal draft until all have chosen")


def _check_properties_and_discs(position: Position) -> None:
    plots = [player.park.plots for player in position.players]
    owners = [seat for seat in position.seats if plots[seat - 1]]
    if position.phase == pb.PHASE_GOALS:
        in_turn = not owners
    elif position.phase == pb.PHASE_PROPERTY:
        in_turn = len(owners) < len(plots) and owners == sorted(position.turn_order[: len(owners)])
    else:
        in_turn = len(owners) == len(plots)
    boards = {plots[seat - 1][0].board for seat in owners}
    require(
        in_turn and len(boards) == len(owners),
        "property_board",
        "must be different boards, picked in turn before round 1",
    )
    for track, (seats, spaces) in position.tracks.items():
        last = FIRST_SPACE if position.phase in _SET_UP else position.box.last_space[track]
        along = [last, *spaces, FIRST_SPACE]
        require(sorted(seats) == owners, "tracks", "must have one disc for each park")
        require(along == sorted(along, reverse=True), "tracks", "must be spaces, furthest first")


def _check_workers(position: Position) -> None:
    workers, phase = position.workers, position.phase
    seats = [worker.seat for worker in workers]
    if phase == pb.PHASE_ACTIONS:
        order = position.worker_order
        in_turn = len(seats) < len(order) and seats == order[: len(seats)]
    elif phase in _AFTER_ACTIONS:
        # The shovel and the extra worker may have changed hands since these were placed.
        own = WORKERS * len(position.players)
        first = seats[0] if seats and seats[0] in position.seats else 1
        order = position._replace(shovel=first, extra_worker=0).worker_order
        may_have_extra = position.seats if position.round > 1 else ()
        in_turn = seats[:own] == order and all(seat in may_have_extra for seat in seats[own:])
    else:
        in_turn = not seats
    require(in_turn, "workers", "must be those placed so far this round, in turn")

    decks = [worker.deck for worker in workers if worker.deck]
    require(
        _SPACES.issuperset([worker[1:] for worker in workers]) and len(set(decks)) == len(decks),
        "workers",
        "must stand on real spaces, and alone on a Builder's",
    )


def _check_work_done(position: Position) -> None:
    """Going back through this round's workers must meet each park's latest tiles and boards."""
    tiles = [list(player.park.tiles) for player in position.players]
    boards = [list(player.park.plots[1:]) for player in position.players]
    for seat, action, deck in reversed(position.workers):
        if action == pb.ACTION_EXPAND:
            require(boards[seat - 1] and boards[seat - 1].pop(), "workers", _MISSING_WORK)
        elif deck or action == pb.ACTION_CONTRACT:
            own = tiles[seat - 1]
            require(own and own.pop().piece.deck == deck, "workers", _MISSING_WORK)


def _check_gains(position: Position, seat: int) -> None:
    """A state has no history, so these are the most that any history could have given."""
    player, phase = position.player(seat), position.phase
    park = player.park
    rounds = 0 if phase in _SET_UP else position.round
    earlier_rounds = rounds if phase == pb.PHASE_CAROUSEL else position.round - 1
    placed_now = [worker.seat for worker in position.workers].count(seat)
    workers = WORKERS * earlier_rounds + max(0, earlier_rounds - 1) + placed_now
    spare = workers - len(park.tiles) - len(park.plots[1:]) - (park.cleared.bit_count() + 1) // 2

    income, vp = BASIC_INCOME + JOY_MONEY, BONUS_VP * len(TRACKS)
    for tile in park.tiles:
        income += tile.piece.income
        vp += tile.piece.advertising_vp
    icons = _MAX_ICON_MONEY * (park.icons & park.covered).bit_count()
    max_money = STARTING_MONEY * bool(park.plots) + rounds * income + BANK_MONEY * spare + icons

    if spare < 0:
        field, detail = "tiles", "with its expansions and cleared trees, must fit its workers"
    elif not 0 <= player.money <= max_money:
        field, detail = "money", f"must be 0 to {max_money} at this point"
    elif not 0 <= player.vp_tokens <= rounds * vp:
        field, detail = "vp_tokens", f"must be 0 to {rounds * vp} at this point"
    elif player.advertised and not _could_have_advertised(position, seat):
        field, detail = "advertised", "must be the seat's attractions, each once, in its turn"
    else:
        return
    raise IMPOSSIBLE_STATE(field=f"players[{seat - 1}].{field}", detail=detail)


def _could_have_advertised(position: Position, seat: int) -> bool:
    player, order = position.player(seat), position.turn_order
    own = {card.id for card in player.park.attractions if card.advertising_vp}
    had_turn = position.over or (
        position.phase == pb.PHASE_ADVERTISING
        and order.index(seat) <= order.index(position.advertiser)
    )
    return had_turn and len(own.intersection(player.advertised)) == len(player.advertised)


def _check_attractions(position: Position, placed: list[Piece]) -> None:
    found = {deck: list(cards) for deck, cards in position.decks.items()}
    for piece in placed:
        if piece.deck:
            found[piece.deck].append(piece.id)
    for deck, cards in position.box.decks.items():
        built = len(cards) - len(position.decks[deck])
        require(
            sorted(found[deck]) == sorted(cards) and built <= position.round,
            "decks",
            "must hold their own cards, less those built at one a round",
        )


def _check_concessions(position: Position, placed: list[Piece]) -> None:
    counts, stack = position.box.concession_counts, position.concession_stack
    shown = CONCESSIONS_PER_PLAYER * len(position.players)
    displays = position.round + (position.phase == pb.PHASE_CAROUSEL)
    taken = [worker.action for worker in position.workers].count(pb.ACTION_CONTRACT)
    require(
        len(stack) == sum(counts.values()) - shown * displays,
        "concession_stack",
        "must have lost two tiles a player each round",
    )
    require(
        len(position.concessions) == shown - taken,
        "concessions",
        "must be two a player, less those taken this round",
    )
    found = Counter([*stack, *position.concessions, *[p.id for p in placed if not p.deck]])
    require(
        all(count <= counts.get(tile, 0) for tile, count in found.items()),
        "concessions",
        "with the stack and the parks, must be among the pack's",
    )


def _check_expansions(position: Position) -> None:
    boards = [plot.board for player in position.players for plot in player.park.plots[1:]]
    for pile in position.piles.values():
        boards += pile
    half = (len(boards) + 1) // 2
    require(
        sorted(boards) == sorted(position.box.expansions)
        and max(map(len, position.piles.values())) <= half,
        "piles",
        "must each hold up to half of the pack's boards, less those in parks",
    )
