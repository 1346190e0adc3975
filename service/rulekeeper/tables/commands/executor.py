"""Applies each command exactly once and atomically, whichever replica it reaches."""

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple

from rulekeeper.auth.callers import Backend, Caller, identity
from rulekeeper.auth.table_tokens import hash_of, table_token
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.runtime.sized_cache import SizedCache
from rulekeeper.storage.v1.tables_pb2 import Receipt
from rulekeeper.store.interface import StoreUnavailableError, WallClock, shard_of, time_if_known
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.base import Command, SystemCommand
from rulekeeper.tables.commands.create import Create
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.forfeit import charge_clocks
from rulekeeper.tables.commands.table_locks import TableLocks
from rulekeeper.tables.model import permissions
from rulekeeper.tables.model.reputation_port import ReputationPort
from rulekeeper.tables.model.table import Table, Version, size_in_memory
from rulekeeper.tables.persistence.repository import TableRepository
from rulekeeper.tables.persistence.service_clock import ServiceClock
from rulekeeper.tables.persistence.table_store import Change
from rulekeeper.v1.tables_pb2 import PHASE_ENDED
from rulekeeper.validation.fields import check_length

_MAX_ATTEMPTS = 100
_MAX_CACHED_BYTES = 16 << 20
_CACHE_SECONDS = 60
"""A table that has been quiet for longer may well have ended at another replica."""


class _Request(NamedTuple):
    command: Command
    caller: Caller
    idempotency_key: str = ""
    arrival_ms: int = 0


class Outcome(NamedTuple):
    """What a command did. A retry gets the outcome of the attempt that was committed."""

    table: Table
    version: Version
    seat: int
    caller: Caller
    salt: bytes

    def token(self, seat: int) -> str:
        """The token that the command issued for a seat. Empty if none, or revoked since."""
        data = self.table.data
        token = table_token(data.id, seat, self.caller, self.salt)
        valid = (*data.seat_token_hashes, *data.spectator_token_hashes, data.invitation_hash)
        return token if hash_of(token) in valid else ""


class CommandExecutor:
    """Applies a command with optimistic concurrency: read, apply, compare-and-swap, retry.

    A request id makes the command idempotent. The commit stores a `Receipt` under an idempotency
    key, and a retry that finds it gets the first outcome and changes nothing.
    """

    def __init__(
        self,
        repository: TableRepository,
        registry: Registry,
        now: WallClock,
        service_clock: ServiceClock,
        reputation: ReputationPort,
    ) -> None:
        self.observers: list[Callable[[Change], None]] = []
        """Called straight after each of this replica's commits."""
        self.watched: dict[str, Callable[[Change], None]] = {}
        """By table id, an observer of that table alone."""
        self._repository = repository
        self._registry = registry
        self._now = now
        self._service_clock = service_clock
        self._reputation = reputation
        self._locks = TableLocks()
        self._cache = SizedCache[str, tuple[Table, float]](_MAX_CACHED_BYTES)

    async def execute(
        self,
        table_id: str,
        command: Command,
        caller: Caller,
        request_id: str = "",
        arrival_ms: int = 0,
    ) -> Outcome:
        """Clocks are charged up to `arrival_ms`, or else up to now, however long it then waits."""
        if not command.takes_other_tables_tokens:
            permissions.check_table_id(table_id, caller)
        key = _idempotency_key(command, caller, request_id) if request_id else ""
        request = _Request(command, caller, key, arrival_ms or time_if_known(self._now))
        if not self._locks.try_acquire(table_id):
            await self._locks.wait(table_id)
        made_progress = True
        try:
            if outcome := await self._try_cached(table_id, request):
                return outcome
            for _ in range(_MAX_ATTEMPTS):
                if outcome := await self._try_stored(table_id, request):
                    return outcome
            raise reasons.TABLE_BUSY()
        except (StoreUnavailableError, asyncio.CancelledError):
            made_progress = False
            raise
        finally:
            self._locks.release(table_id, made_progress=made_progress)

    async def dry_run(self, table_id: str, command: Command, caller: Caller) -> Draft:
        """Raise whatever executing the command would, and change nothing."""
        permissions.check_table_id(table_id, caller)
        table = await self._repository.load(table_id)
        draft = await self._draft_of(table, _Request(command, caller), beat=False)
        draft.is_dry_run = True
        await command.apply(draft)
        return draft

    async def _try_cached(self, table_id: str, request: _Request) -> Outcome | None:
        """Save a read by assuming that the table is as this replica last left it.

        Only a commit proves that it is. So a refusal, or a command that changes nothing, is
        tried again on the stored table.
        """
        cached, expiry = self._cache.pop(table_id) or (None, 0)
        if cached is None or time.monotonic() > expiry or isinstance(request.command, Create):
            return None
        try:
            outcome = await self._try(cached, request)
        except Refusal:
            return None
        return outcome if outcome and outcome.table is not cached else None

    async def _try_stored(self, table_id: str, request: _Request) -> Outcome | None:
        command, caller, key, _ = request
        table = receipt = None
        if key or not isinstance(command, Create):
            table, receipt = await self._repository.find(table_id, key)
        if table and receipt:
            if not await self._repository.confirm_receipt(table, key, receipt):
                return None
            return await self._first_outcome(table, command, caller, receipt)
        if table is None:
            table = command.blank_table(self._registry, table_id, caller)
            await self._repository.live.require_room(table_id)
        return await self._try(table, request)

    async def _try(self, table: Table, request: _Request) -> Outcome | None:
        """Apply a command and commit the result. Return None if another commit came first."""
        command, caller, key, _ = request
        draft = await self._draft_of(table, request, beat=not command.even_if_full)
        if len(draft.moment.expelled) > len(table.moment.expelled):
            # The clocks have forfeited a seat, which stands whatever becomes of the command.
            await self._commit(Change(table, *draft.finish()), "", None, command)
            return None
        await command.apply(draft)
        after, version = draft.finish()
        if version is None and after.data == table.data:
            if not isinstance(command, SystemCommand) and not await self._repository.confirm(table):
                return None
            return Outcome(table, table.latest_version(), draft.seat, caller, draft.salt)

        receipt = None
        if key:
            receipt = Receipt(
                fingerprint=fingerprint_hash(command, table),
                version=after.moment.version,
                seat=draft.seat,
                salt=draft.salt,
            )
        if not await self._commit(Change(table, after, version), key, receipt, command):
            return None
        return Outcome(after, version or after.latest_version(), draft.seat, caller, draft.salt)

    async def _draft_of(self, table: Table, request: _Request, *, beat: bool) -> Draft:
        command, caller, _, arrival_ms = request
        seat = command.authorize(table, caller)
        draft = Draft(table, caller, seat, self._now(), self._repository.version, self._reputation)
        if table.data.bank_ms and table.moment.phase != PHASE_ENDED:
            shard, clock = shard_of(table.id), self._service_clock
            draft.service_ms = await clock.now(shard, beat=beat)
            waited_ms = clock.ms_since(shard, arrival_ms) if arrival_ms else 0
            draft.arrival_service_ms = draft.service_ms - waited_ms
            grace_ms = command.forfeit_grace_ms if table.data.forfeit_on_time else 0
            charge_clocks(draft, draft.arrival_service_ms - grace_ms)
        return draft

    async def _commit(
        self, change: Change, key: str, receipt: Receipt | None, command: Command
    ) -> bool:
        after, even_if_full = change.after, command.even_if_full
        if not await self._repository.commit(change, key, receipt, even_if_full=even_if_full):
            return False
        if after.moment.phase != PHASE_ENDED:
            expiry = time.monotonic() + _CACHE_SECONDS
            self._cache.put(after.id, (after, expiry), size_in_memory(after.data))
        if on_commit := self.watched.get(after.id):
            on_commit(change)
        for observer in self.observers:
            observer(change)
        return True

    async def _first_outcome(
        self, table: Table, command: Command, caller: Caller, receipt: Receipt
    ) -> Outcome:
        if not command.answers_retry_without_access:
            command.authorize(table, caller)
        if receipt.fingerprint != fingerprint_hash(command, table):
            raise reasons.REQUEST_ID_REUSED()
        version = await self._repository.version(table, receipt.version)
        return Outcome(table, version, receipt.seat, caller, receipt.salt)


def fingerprint_hash(command: Command, table: Table) -> bytes:
    return hash_of(command.fingerprint(table))[:8]


def _idempotency_key(command: Command, caller: Caller, request_id: str) -> str:
    check_length("request_id", request_id)
    seat = command.named_seat if isinstance(caller, Backend) else 0
    return hash_of(identity(caller), str(seat), request_id).hex()[:24]
