"""Carries out commands: each exactly once, atomically, whichever replica it reaches."""

from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple

from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.storage.v1.tables_pb2 import Receipt
from rulekeeper.store.interface import shard_of
from rulekeeper.store.timeline import WallClock
from rulekeeper.tables import access, reasons
from rulekeeper.tables.archive import Archive, Change
from rulekeeper.tables.callers import Backend, Caller, identity
from rulekeeper.tables.command import Chore, Command
from rulekeeper.tables.community import Community
from rulekeeper.tables.creation import Create, new_table_id
from rulekeeper.tables.draft import Draft
from rulekeeper.tables.limits import check_length
from rulekeeper.tables.queues import Queues
from rulekeeper.tables.table import Table, Version
from rulekeeper.tables.timekeeping import ServiceTime
from rulekeeper.tables.tokens import hash_of, table_token
from rulekeeper.v1.tables_pb2 import PHASE_ENDED

_MOST_ATTEMPTS = 100
_MOST_REMEMBERED = 4096
_REMEMBERED_MS = 60_000


class Outcome(NamedTuple):
    """What a command did, the first time that it was given."""

    table: Table
    version: Version
    seat: int
    caller: Caller
    salt: bytes

    def token(self, seat: int) -> str:
        """The token that the command issued for a seat. Empty if none, or revoked since."""
        record = self.table.record
        token = table_token(record.id, seat, self.caller, self.salt)
        valid = hash_of(token) in (*record.seat_token_hashes, *record.spectator_token_hashes)
        return token if valid else ""


class Desk:
    def __init__(
        self,
        archive: Archive,
        registry: Registry,
        now: WallClock,
        service_time: ServiceTime,
        community: Community,
    ) -> None:
        self.observers: list[Callable[[Change], None]] = []
        """Told of each of this replica's commits, straight after it."""
        self._archive = archive
        self._registry = registry
        self._now = now
        self._service_time = service_time
        self._community = community
        self._queues = Queues()
        self._last_seen: OrderedDict[str, Table] = OrderedDict()

    async def create(self, command: Create, caller: Caller, request_id: str = "") -> Outcome:
        receipt_name = _receipt_name(command, caller, request_id)
        table_id = new_table_id(caller, request_id)
        for _ in range(_MOST_ATTEMPTS):
            if request_id:
                table, receipt = await self._archive.find(table_id, receipt_name)
                if table and receipt:
                    if await self._archive.confirm_receipt(table, receipt_name, receipt):
                        return await self._repeat(table, command, caller, receipt)
                    continue
            blank = command.blank_table(self._registry, table_id, caller)
            await self._archive.require_room(table_id)
            if outcome := await self._attempt(blank, command, caller, receipt_name):
                return outcome
        raise reasons.TABLE_BUSY()

    async def run(
        self, table_id: str, command: Command, caller: Caller, request_id: str = ""
    ) -> Outcome:
        access.check_table_id(table_id, caller)
        receipt_name = _receipt_name(command, caller, request_id)
        await self._queues.enter(table_id)
        try:
            outcome = await self._try_unread(table_id, command, caller, receipt_name)
            return outcome or await self._read_and_try(table_id, command, caller, receipt_name)
        finally:
            self._queues.leave(table_id)

    async def rehearse(self, table_id: str, command: Command, caller: Caller) -> Draft:
        """Raise whatever running the command would, and change nothing."""
        access.check_table_id(table_id, caller)
        return await self._draft(await self._archive.load(table_id), command, caller, beat=False)

    async def _try_unread(
        self, table_id: str, command: Command, caller: Caller, receipt_name: str
    ) -> Outcome | None:
        """Save a round trip by guessing that the table is as this replica last left it.

        A commit proves the guess right. A refusal proves nothing, so it is not passed on.
        """
        guess = self._last_seen.pop(table_id, None)
        if guess is None:
            return None
        try:
            outcome = await self._attempt(guess, command, caller, receipt_name)
        except Refusal:
            return None
        # A command that changed nothing has not looked for its receipt.
        return outcome if outcome and outcome.table is not guess else None

    async def _read_and_try(
        self, table_id: str, command: Command, caller: Caller, receipt_name: str
    ) -> Outcome:
        for _ in range(_MOST_ATTEMPTS):
            table, receipt = await self._archive.find(table_id, receipt_name)
            if table is None:
                raise reasons.UNKNOWN_TABLE(table=table_id)
            if receipt:
                if await self._archive.confirm_receipt(table, receipt_name, receipt):
                    return await self._repeat(table, command, caller, receipt)
            elif outcome := await self._attempt(table, command, caller, receipt_name):
                return outcome
        raise reasons.TABLE_BUSY()

    async def _draft(self, table: Table, command: Command, caller: Caller, *, beat: bool) -> Draft:
        seat = command.authorize(table, caller)
        draft = Draft(table, caller, seat, self._now(), self._archive.version, self._community)
        if table.record.bank_ms and table.moment.phase != PHASE_ENDED:
            draft.wind_clocks(await self._service_time.now(shard_of(table.id), beat=beat))
        await command.apply(draft)
        return draft

    async def _attempt(
        self, table: Table, command: Command, caller: Caller, receipt_name: str
    ) -> Outcome | None:
        """Return None if another commit came first."""
        draft = await self._draft(table, command, caller, beat=not command.even_if_full)
        after, version = draft.seal()
        if version is None and after.record == table.record:
            if not isinstance(command, Chore) and not await self._archive.confirm(table):
                return None
            return Outcome(table, table.snapshot(), draft.seat, caller, b"")

        receipt = None
        if receipt_name:
            receipt = Receipt(
                fingerprint=_fingerprint(command, table),
                version=after.moment.version,
                seat=draft.seat,
                salt=draft.salt,
            )
        change = Change(table, after, version)
        if not await self._archive.commit(
            change, receipt_name, receipt, even_if_full=command.even_if_full
        ):
            return None

        self._remember(after)
        for observer in self.observers:
            observer(change)
        return Outcome(after, version or after.snapshot(), draft.seat, caller, draft.salt)

    async def _repeat(
        self, table: Table, command: Command, caller: Caller, receipt: Receipt
    ) -> Outcome:
        if not command.revokes_own_token:
            command.authorize(table, caller)
        if receipt.fingerprint != _fingerprint(command, table):
            raise reasons.REQUEST_ID_REUSED()
        version = await self._archive.version(table, receipt.version)
        return Outcome(table, version, receipt.seat, caller, receipt.salt)

    def _remember(self, table: Table) -> None:
        if table.moment.phase != PHASE_ENDED:
            self._last_seen[table.id] = table
            # A table that has gone quiet may well have ended at another replica.
            oldest = next(iter(self._last_seen.values())).moment
            quiet = table.moment.update_time - oldest.update_time > _REMEMBERED_MS
            if quiet or len(self._last_seen) > _MOST_REMEMBERED:
                self._last_seen.popitem(last=False)


def _receipt_name(command: Command, caller: Caller, request_id: str) -> str:
    if not request_id:
        return ""
    check_length("request_id", request_id)
    scope = command.scope if isinstance(caller, Backend) else 0
    return hash_of(identity(caller), str(scope), request_id).hex()[:24]


def _fingerprint(command: Command, table: Table) -> bytes:
    return hash_of(command.fingerprint(table))[:8]
