"""Players and watchers, who note what they are told."""

import asyncio
import random
import time
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from rulekeeper_client import AsyncClient, RefusedError, RulekeeperError, UnavailableError
from rulekeeper_client import messages as m
from soak.checks import is_person
from soak.evidence import Acknowledgement, Evidence, Sighting, Span, TableStory
from soak.ways import Way

PLAYERS = [f"player-{number}" for number in range(1, 25)]

_SEAT_COUNTS = {"lits": (2,), "tenpenny": (1, 2, 3, 4), "injawara": (2, 3, 4)}
_BOTS = ("random", "greedy", "search")
_BOT_SHARE = 0.3
_CLOCK_SHARE = 0.2
_LOBBY_SHARE = 0.3
_CONSENT_SHARE = 0.8
_WAIT_TIMEOUT = 90
_SHORT_CLOCK = m.ClockSettings(bank=timedelta(seconds=1))


class Crowd:
    """Each move and each watch takes one of the ways. All else is a single gRPC call."""

    def __init__(
        self,
        clients: Sequence[AsyncClient],
        ways: Mapping[str, Sequence[Way]],
        evidence: Evidence,
        resignation_share: float = 0.003,
        undo_share: float = 0.08,
    ) -> None:
        self.is_leaving = False
        """Once set, no table is opened and everyone resigns."""
        self._clients, self._ways, self._evidence = clients, ways, evidence
        self._resignation_share, self._undo_share = resignation_share, undo_share

    @property
    def _client(self) -> AsyncClient:
        return random.choice(self._clients)

    async def keep_playing(self, game: str) -> None:
        while not self.is_leaving:
            with self._noting_errors(None):
                await self.see_through(await self._open(game))

    async def see_through(self, story: TableStory) -> None:
        """Play and watch a table to its end. Call it again, in case a failover undid an end
        that a reader saw before it was acknowledged.
        """
        with self._noting_errors(story):
            async with asyncio.timeout(None) as patience, asyncio.TaskGroup() as group:
                watchers = [group.create_task(self._watch(story, way)) for way in self._ways]
                await self._play(story)
                patience.reschedule(asyncio.get_running_loop().time() + _WAIT_TIMEOUT)
                # A failover may undo the end before every watcher has seen it.
                while (await asyncio.wait(watchers, timeout=5))[1]:
                    await self._play(story)

    async def _open(self, game: str) -> TableStory:
        host, *others = random.sample(PLAYERS, random.choice(_SEAT_COUNTS[game]))
        seats = [m.SeatAssignment(player_id=host), *map(_assignment, others)]
        clock = _SHORT_CLOCK if random.random() < _CLOCK_SHARE else None
        table = (await self._client.create_table(game=game, seats=seats, clock=clock)).table
        story = TableStory(table.id)
        self._evidence.tables.append(story)
        return story

    async def _play(self, story: TableStory) -> None:
        with self._noting_errors(story):
            while (table := (await self._client.get_table(story.id)).table).phase != m.Phase.ENDED:
                try:
                    async with asyncio.timeout(_WAIT_TIMEOUT):
                        await self._act(story, table)
                except RefusedError as refusal:
                    # A bot, a clock or a failover may have changed the table since it was read.
                    if (await self._client.get_table(story.id)).table.etag == table.etag:
                        self._evidence.errors.append(f"{story.id}: {refusal}")
            if not self.is_leaving:
                await self._give_a_thumb(table)

    async def _act(self, story: TableStory, table: m.Table) -> None:
        people = [seat for seat in table.seats if is_person(seat)]
        due = [seat for seat in people if seat.seat in table.status.to_move]
        regretful = [seat.seat for seat in people if seat.can_undo]
        if table.phase == m.Phase.LOBBY:
            strangers = sorted(set(PLAYERS) - {seat.player_id for seat in people})
            await self._client.join_table(table.id, player_id=random.choice(strangers))
        elif self.is_leaving or random.random() < self._resignation_share:
            await self._client.resign(table.id, seat=random.choice(people).seat)
        elif overdue := [seat for seat in due if seat.late and not seat.time_left]:
            await self._client.expel(table.id, seat=overdue[0].seat)
        elif table.undo:
            seat, consent = random.choice(table.undo.waiting_for), random.random() < _CONSENT_SHARE
            answer = self._client.answer_undo(table.id, seat=seat, consent=consent)
            await _note_undo_step(story, seat, answer)
        elif regretful and random.random() < self._undo_share:
            seat = random.choice(regretful)
            await _note_undo_step(story, seat, self._client.request_undo(table.id, seat=seat))
        elif due:
            await self._move(story, table, random.choice(due).seat)
        else:
            await asyncio.sleep(0.05)

    async def _move(self, story: TableStory, table: m.Table, seat: int) -> None:
        advice = await self._client.suggest_table_move(table.id, seat=seat, bot="greedy")
        move = m.Move(seat=seat, notation=advice.move.notation)
        way = random.choice(random.choice(list(self._ways.values())))
        etag = await way.play(table.id, move, table.etag)
        story.acknowledgements.append(Acknowledgement(etag, seat, move.notation))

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

    async def _watch(self, story: TableStory, way: str) -> None:
        sightings, seat = story.watchers.setdefault(way, []), random.choice((0, 1))
        etag = sightings[-1].etag if sightings else ""
        with self._noting_errors(story):
            if etag and etag == (await self._client.get_table(story.id)).table.etag:
                return
            async for update in random.choice(self._ways[way]).watch(story.id, seat, etag):
                table = update.table
                made = table.update_time.timestamp() if table.update_time else 0
                stored = Span(made, time.time())
                sightings.append(Sighting(table.version, table.etag, update.snapshot, stored))
                if (table.id, table.viewer_seat) != (story.id, seat):
                    self._evidence.errors.append(f"{story.id}: {way} sent another watcher's view")

    @contextmanager
    def _noting_errors(self, story: TableStory | None) -> Iterator[None]:
        """A missing table is left to the checks, which report it once."""
        place = story.id if story else "a new table"
        try:
            yield
        except RulekeeperError as error:
            if error.code != "NOT_FOUND":
                self._evidence.errors.append(f"{place}: a client got {error}")
        except TimeoutError:
            self._evidence.errors.append(f"{place}: a client waited {_WAIT_TIMEOUT} s in vain")


async def _note_undo_step(
    story: TableStory, seat: int, call: Awaitable[m.RequestUndoResponse | m.AnswerUndoResponse]
) -> None:
    story.undo_steps.append(Acknowledgement((await call).table.etag, seat, ""))


def _assignment(player_id: str) -> m.SeatAssignment:
    if random.random() < _BOT_SHARE:
        return m.SeatAssignment(bot=random.choice(_BOTS))
    if random.random() < _LOBBY_SHARE:
        return m.SeatAssignment()
    return m.SeatAssignment(player_id=player_id)
