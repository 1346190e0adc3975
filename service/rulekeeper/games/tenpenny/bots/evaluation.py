"""The bots' heuristic evaluation function: a seat's position in estimated final points."""

from rulekeeper.games.tenpenny import goals, scoring
from rulekeeper.games.tenpenny.bitboard import Area, in_squares
from rulekeeper.games.tenpenny.components import DECKS, Piece
from rulekeeper.games.tenpenny.position import ROUNDS, WORKERS, Position
from rulekeeper.games.tenpenny.v1 import components_pb2 as pb
from rulekeeper.games.tenpenny.v1.state_pb2 import PHASE_ACTIONS

DOLLAR_BY_ROUND = (0.9, 0.8, 0.7, 0.6, 0.5)
_LAST_DOLLAR = 0.01  # money left at the end only breaks ties
_STEP = 0.3
_LEAD = 0.9
_EXTRA_WORKER = 2.2
_SHOVEL = 0.7
_ROOM_PER_WORKER = 5.0
_ROOM = 0.15
_CARD_THAT_FITS = 0.5
_GOAL_UNITS = {pb.MEASURE_CELLS: 5, pb.MEASURE_MONEY: 2, pb.MEASURE_VP_TOKENS: 3}
"""How much of a measure one worker can add, where that is more than 1."""


def usable_room(room: Area) -> float:
    """The room left for tiles, in cells. Narrow strips count for less."""
    return 0.6 * in_squares(room).bit_count() + 0.4 * room.bit_count()


class Evaluator:
    """Evaluates the outcomes of one decision on one scale, whichever phase they end up in."""

    def __init__(self, position: Position, seat: int) -> None:
        self._seat = seat
        self._on_offer = [card.shape for deck in DECKS if (card := position.top_card(deck))]
        self._rounds_left = ROUNDS - position.round
        acting = position.phase == PHASE_ACTIONS
        to_place = position.worker_order[len(position.workers) + 1 :].count(seat) if acting else 0
        self._workers_left = WORKERS * self._rounds_left + to_place
        self._bonuses_left = self._rounds_left + acting
        self._later_dollars = DOLLAR_BY_ROUND[position.round :]
        self._advertising_dollars = DOLLAR_BY_ROUND[position.round - acting :]
        this_round = DOLLAR_BY_ROUND[position.round - 1]
        self._dollar = this_round if self._bonuses_left else _LAST_DOLLAR

    def worth(self, position: Position) -> float:
        player = position.player(self._seat)
        attractions = player.park.attractions
        return (
            player.vp_tokens
            + self._money(player.money, attractions)
            + player.income * sum(self._later_dollars)
            + sum(card.vp + self._advertising(card) for card in attractions)
            + self._attraction_bonus(len(attractions))
            + sum(self._track(position, track) for track in position.tracks)
            + sum(self._goal(position, position.box.goals[goal]) for goal in player.goals)
            + self._room(player.park.room)
            + bool(self._rounds_left)
            * (
                _EXTRA_WORKER * (position.extra_worker == self._seat)
                + _SHOVEL * (position.shovel == self._seat)
            )
        )

    def net_gain(self, card: Piece, price: int) -> float:
        """What building a card at a price would gain, wherever it went."""
        income = card.income * sum(self._later_dollars[1:])
        steps = 2 * _STEP * sum(card.steps.values())
        return card.vp + self._advertising(card) + income + steps - price * self._dollar

    def _money(self, money: int, attractions: list[Piece]) -> float:
        """Money is worth something only as far as there will be things to spend it on."""
        advertising = sum(card.advertising_cost for card in attractions)
        useful = min(money, 5 * self._workers_left + advertising)
        return useful * self._dollar + money * _LAST_DOLLAR

    def _room(self, room: Area) -> float:
        if not self._workers_left:
            return 0
        wanted = _ROOM_PER_WORKER * min(self._workers_left, 5)
        fitting = sum(shape.fits(room) for shape in self._on_offer)
        return _ROOM * min(usable_room(room), wanted) + _CARD_THAT_FITS * fitting

    def _advertising(self, card: Piece) -> float:
        return sum(
            max(0, card.advertising_vp - card.advertising_cost * dollar)
            for dollar in self._advertising_dollars
        )

    def _attraction_bonus(self, built: int) -> float:
        """Each attraction earns a share of the next bonus, while that is within reach."""
        earned = scoring.attraction_bonus(built)
        missing = (6 if built < 6 else 8) - built
        if missing <= 0:
            return earned
        return earned + 5 * self._chance(missing, per_worker=0.6)

    def _track(self, position: Position, track: pb.Track) -> float:
        discs = position.tracks[track]
        space, rank = discs.space_of(self._seat), discs.seats.index(self._seat)
        missing = position.box.first_sun_space[track] - space
        sun = scoring.SUN_VP * self._chance(missing, per_worker=0.9)
        paid = rank == 0 or (rank == 1 and len(position.players) > 2)
        lead = _LEAD * paid * min(self._bonuses_left, 1.5)
        return sun + lead + _STEP * space * self._bonuses_left / ROUNDS

    def _goal(self, position: Position, goal: pb.Goal) -> float:
        missing = goals.shortfall(position, self._seat, goal) / _GOAL_UNITS.get(goal.measure, 1)
        if goal.measure == pb.MEASURE_MONEY and self._rounds_left:
            return 0
        return scoring.GOAL_VP * self._chance(missing, per_worker=0.6)

    def _chance(self, missing: float, per_worker: float) -> float:
        """How likely it is that the workers still to come will make up a shortfall."""
        if missing <= 0:
            return 1
        reach = per_worker * self._workers_left
        return 0.85 * max(0, 1 - missing / (reach + 1))
