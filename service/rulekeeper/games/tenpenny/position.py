"""The position: the whole state of a game at one moment."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from rulekeeper.engine.packs.pack import Pack
from rulekeeper.games.tenpenny import reasons
from rulekeeper.games.tenpenny.components import Box, Piece
from rulekeeper.games.tenpenny.moves import Move
from rulekeeper.games.tenpenny.park import Park
from rulekeeper.games.tenpenny.tracks import Discs
from rulekeeper.games.tenpenny.v1 import components_pb2
from rulekeeper.games.tenpenny.v1 import state_pb2 as pb
from rulekeeper.games.tenpenny.v1.components_pb2 import Deck, Track

PLAYERS = range(2, 5)
ROUNDS = 5
WORKERS = 3
GOALS_DEALT = 3
CONCESSIONS_PER_PLAYER = 2
PILES = (1, 2)
BASIC_INCOME = 3


class Worker(NamedTuple):
    seat: int
    action: pb.Action
    deck: Deck = components_pb2.DECK_UNSPECIFIED


class Player(NamedTuple):
    goals: tuple[str, ...]
    """In order of id, so that the order of the deal is not kept."""
    discarded_goal: str = ""
    money: int = 0
    vp_tokens: int = 0
    park: Park = Park()
    advertised: tuple[str, ...] = ()

    @property
    def income(self) -> int:
        return BASIC_INCOME + sum([tile.piece.income for tile in self.park.tiles])

    def money_after_paying(self, price: int) -> int:
        if price > self.money:
            raise reasons.NOT_ENOUGH_MONEY(has=self.money, needs=price)
        return self.money - price


class Position(NamedTuple):
    """An immutable position. Decks, piles and stacks hold ids, the top one first."""

    pack: Pack[Box]
    players: tuple[Player, ...]
    tracks: Mapping[Track, Discs]
    decks: Mapping[Deck, tuple[str, ...]]
    piles: Mapping[int, tuple[str, ...]]
    concession_stack: tuple[str, ...]
    shovel: int
    concessions: tuple[str, ...] = ()
    round: int = 1
    phase: pb.Phase = pb.PHASE_GOALS
    bonus_track: Track = components_pb2.TRACK_UNSPECIFIED
    advertiser: int = 0
    extra_worker: int = 0
    carousel: Deck = components_pb2.DECK_SOUVENIR
    workers: tuple[Worker, ...] = ()
    last_tile_seat: int = 0
    last_move: Move | None = None
    """The latest move that everyone saw."""
    last_move_seat: int = 0

    @property
    def box(self) -> Box:
        return self.pack.components

    @property
    def seats(self) -> range:
        return range(1, len(self.players) + 1)

    @property
    def over(self) -> bool:
        return self.phase == pb.PHASE_OVER

    @property
    def turn_order(self) -> list[int]:
        """Clockwise from the shovel's holder."""
        return [*range(self.shovel, len(self.players) + 1), *range(1, self.shovel)]

    @property
    def worker_order(self) -> list[int]:
        """Who places each of this round's workers. The extra one comes last."""
        order = self.turn_order * WORKERS
        return [*order, self.extra_worker] if self.extra_worker else order

    @property
    def to_move(self) -> list[int]:
        match self.phase:
            case pb.PHASE_ACTIONS:
                return [self.worker_order[len(self.workers)]]
            case pb.PHASE_BONUS:
                return [self.tracks[self.bonus_track].seats[0]]
            case pb.PHASE_ADVERTISING:
                return [self.advertiser]
            case pb.PHASE_CAROUSEL:
                return [self.shovel]
            case pb.PHASE_GOALS:
                return [seat for seat in self.seats if not self.player(seat).discarded_goal]
            case pb.PHASE_PROPERTY:
                return [seat for seat in self.turn_order if not self.player(seat).park.plots][:1]
        return []

    def player(self, seat: int) -> Player:
        return self.players[seat - 1]

    def right_of(self, seat: int) -> int:
        return seat - 1 or len(self.players)

    def top_card(self, deck: Deck) -> Piece | None:
        cards = self.decks[deck]
        return self.box.attractions[cards[0]] if cards else None

    def price_change(self, deck: Deck) -> int:
        changes = self.box.carousel
        return changes[(deck - self.carousel) % len(changes)]

    def price_of(self, card: Piece) -> int:
        return max(0, card.cost + self.price_change(card.deck))

    def builder_at(self, deck: Deck) -> int:
        """The seat whose worker has taken a deck's space this round, or 0."""
        return next((worker.seat for worker in self.workers if worker.deck == deck), 0)

    def with_player(self, seat: int, **changes: Any) -> Self:
        players = list(self.players)
        players[seat - 1] = players[seat - 1]._replace(**changes)
        return self._replace(players=tuple(players))

    def with_gain(self, seat: int, *, money: int = 0, vp: int = 0) -> Self:
        player = self.player(seat)
        return self.with_player(seat, money=player.money + money, vp_tokens=player.vp_tokens + vp)

    def with_disc(self, track: Track, seat: int, space: int) -> Self:
        return self._replace(tracks={**self.tracks, track: self.tracks[track].landing(seat, space)})
