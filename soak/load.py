"""Simulated players and watchers, which record every reply as evidence."""

import asyncio
import random
import time
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from rulekeeper_client import AsyncClient, RefusedError, RulekeeperError, UnavailableError
from rulekeeper_client import messages as m
from soak.checks import is_person
from soak.evidence import Acknowledgement, Evidence, Observation, Span, TableHistory
from soak.transports import Transport

PLAYERS = [f"player-{number}" for number in range(1, 25)]
CALL_TIMEOUT = 90

_SEAT_COUNTS = {"lits": (2,), "tenpenny": (1, 2, 3, 4), "injawara": (2, 3, 4)}
_BOTS = ("random", "greedy", "search")
_BOT_SHARE = 0.3
_CLOCK_SHARE = 0.2
_LOBBY_SHARE = 0.3
_CONSENT_SHARE = 0.8
_WAIT_TIMEOUT = 90
_SHORT_CLOCK = m.ClockSettings(bank=timedelta(seconds=1))


class LoadGenerator:
    """Opens, plays and watches tables at random.

    Moves and watches use every transport. All else is a unary gRPC call.
    """

    def __init__(
        self,
        clients: Sequence[AsyncClient],
        transports: Mapping[str, Sequence[Transport]],
        evidence: Evidence,
        resignation_share: float = 0.003,
        undo_share: float = 0.08,
        think_seconds: float = 0,
    ) -> None:
        self.is_stopping = False
        """Once set, no table is opened and everyone resigns."""
        self._clients, self._transports, self._evidence = clients, transports, evidence
        self._resignation_share, self._undo_share = resignation_share, undo_share
        self._think_seconds = think_seconds

    @property
    def _client(self) -> AsyncClient:
        return random.choice(self._clients)

    async def keep_playing(self, game: str) -> None:
        while not self.is_stopping:
            with self._recording_errors(None):
                await self.play_to_end(await self._open(game))

    async def play_to_end(self, history: TableHistory) -> None:
        """Play and watch a table to its end.

        Call it again once the faults stop: a failover may undo an end that was read but had not
        been acknowledged.
        """
        with self._recording_errors(history):
            async with asyncio.timeout(None) as deadline, asyncio.TaskGroup() as group:
                watchers = [
                    group.create_task(self._watch(history, transport))
                    for transport in self._transports
                ]
                await self.play(history)
                deadline.reschedule(asyncio.get_running_loop().time() + _WAIT_TIMEOUT)
                # A failover may undo the end before every watcher has seen it.
                while (await asyncio.wait(watchers, timeout=5))[1]:
                    await self.play(history)

    async def open_for_two(self, game: str) -> TableHistory:
        """With no bot, lobby or clock, its game lasts for as long as its players take."""
        seats = [m.SeatAssignment(player_id=name) for name in random.sample(PLAYERS, 2)]
        return await self._create(game, seats, None)

    async def _open(self, game: str) -> TableHistory:
        host, *others = random.sample(PLAYERS, random.choice(_SEAT_COUNTS[game]))
        seats = [m.SeatAssignment(player_id=host), *map(_assignment, others)]
        clock = _SHORT_CLOCK if random.random() < _CLOCK_SHARE else None
        return await self._create(game, seats, clock)

    async def _create(
        self, game: str, seats: list[m.SeatAssignment], clock: m.ClockSettings | None
    ) -> TableHistory:
        table = (await self._client.create_table(game=game, seats=seats, clock=clock)).table
        history = TableHistory(table.id, time.time())
        self._evidence.tables.append(history)
        return history

    async def play(self, history: TableHistory) -> None:
        """Play a table to its end, unwatched."""
        with self._recording_errors(history):
            while (
                table := (await self._client.get_table(history.id)).table
            ).phase != m.Phase.ENDED:
                try:
                    async with asyncio.timeout(_WAIT_TIMEOUT):
                        await self._act(history, table)
                except RefusedError as refusal:
                    # A bot, a clock or a failover may have changed the table since it was read.
                    if (await self._client.get_table(history.id)).table.etag == table.etag:
                        self._evidence.errors.append(f"{history.id}: {refusal}")
            if not self.is_stopping:
                await self._give_a_thumb(table)

    async def _act(self, history: TableHistory, table: m.Table) -> None:
        people = [seat for seat in table.seats if is_person(seat)]
        due = [seat for seat in people if seat.seat in table.status.to_move]
        can_undo = [seat.seat for seat in people if seat.can_undo]
        if table.phase == m.Phase.LOBBY:
            strangers = sorted(set(PLAYERS) - {seat.player_id for seat in people})
            await self._client.join_table(table.id, player_id=random.choice(strangers))
        elif self.is_stopping or random.random() < self._resignation_share:
            await self._client.resign(table.id, seat=random.choice(people).seat)
        elif overdue := [seat for seat in due if seat.late and not seat.time_left]:
            await self._client.expel(table.id, seat=overdue[0].seat)
        elif table.undo:
            seat, consent = random.choice(table.undo.waiting_for), random.random() < _CONSENT_SHARE
            answer = self._client.answer_undo(table.id, seat=seat, consent=consent)
            await _record_undo_step(history, seat, answer)
        elif can_undo and random.random() < self._undo_share:
            seat = random.choice(can_undo)
            await _record_undo_step(history, seat, self._client.request_undo(table.id, seat=seat))
        elif due:
            await self._move(history, table, random.choice(due).seat)
        else:
            await asyncio.sleep(0.05)

    async def _move(self, history: TableHistory, table: m.Table, seat: int) -> None:
        advice = await self._client.suggest_table_move(table.id, seat=seat, bot="greedy")
        move = m.Move(seat=seat, notation=advice.move.notation)
        transport = random.choice(random.choice(list(self._transports.values())))
        sent = time.time()
        etag = await transport.play(table.id, move, table.etag)
        wait = Span(sent, time.time())
        history.acknowledgements.append(Acknowledgement(etag, seat, move.notation, wait))
        await asyncio.sleep(self._think_seconds)

    async def _give_a_thumb(self, table: m.Table) -> None:
        names = [seat.player_id for seat in table.seats if seat.player_id]
        if len(names) < 2:
            return
        giver, target = random.sample(names, 2)
        thumb = random.choice((m.Thumb.UP, m.Thumb.DOWN, m.Thumb.NONE))
        # It is safe to repeat, but the client retries only what has a request id.
        while True:
            with suppress(UnavailableError):
                await self._client.set_thumb(giver, target, thumb=thumb)
                return
            await asyncio.sleep(0.2)

    async def _watch(self, history: TableHistory, transport: str) -> None:
        observations, seat = history.watchers.setdefault(transport, []), random.choice((0, 1))
        etag = observations[-1].etag if observations else ""
        with self._recording_errors(history):
            if etag and etag == (await self._client.get_table(history.id)).table.etag:
                return
            async for update in random.choice(self._transports[transport]).watch(
                history.id, seat, etag
            ):
                table = update.table
                made = table.update_time.timestamp() if table.update_time else 0
                stored = Span(made, time.time())
                observations.append(Observation(table.version, table.etag, update.snapshot, stored))
                if (table.id, table.viewer_seat) != (history.id, seat):
                    self._evidence.errors.append(
                        f"{history.id}: {transport} sent another watcher's view"
                    )

    @contextmanager
    def _recording_errors(self, history: TableHistory | None) -> Iterator[None]:
        """A missing table is left to the checks, which report it once."""
        place = history.id if history else "a new table"
        try:
            yield
        except RulekeeperError as error:
            if error.code != "NOT_FOUND":
                self._evidence.errors.append(f"{place}: a client got {error}")
        except TimeoutError:
            self._evidence.errors.append(f"{place}: a client waited {_WAIT_TIMEOUT} s in vain")


async def _record_undo_step(
    history: TableHistory, seat: int, call: Awaitable[m.RequestUndoResponse | m.AnswerUndoResponse]
) -> None:
    sent = time.time()
    etag = (await call).table.etag
    history.undo_steps.append(Acknowledgement(etag, seat, "", Span(sent, time.time())))


def _assignment(player_id: str) -> m.SeatAssignment:
    if random.random() < _BOT_SHARE:
        return m.SeatAssignment(bot=random.choice(_BOTS))
    if random.random() < _LOBBY_SHARE:
        return m.SeatAssignment()
    return m.SeatAssignment(player_id=player_id)
