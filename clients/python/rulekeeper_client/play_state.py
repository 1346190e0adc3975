"""What a PlayTable stream still owes its caller. It does no I/O, so both clients share it."""

import heapq
import time
from collections import OrderedDict, deque
from dataclasses import dataclass
from itertools import count

from google.rpc import code_pb2

from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper_client.errors import RulekeeperError, UnavailableError, from_status
from rulekeeper_client.retrying import (
    BEFORE_IDEMPOTENCY_CHECK,
    Reconnection,
    backoff,
    closed_early,
    is_transient,
    log,
)
from rulekeeper_client.rpc import ensure_request_id

MAX_BACKLOG = 4096
"""No request is read while this many moves are unanswered, or this many instructions unsent."""

PING_SECONDS = 1.0
"""The longest that a stream goes without sending, while it waits for a reply or an update.

Some proxies, such as Traefik 3.7, hold back the end of a stream until its client sends again.
"""

_FULL_BATCH_BYTES = 128 * 1024
"""Far below the server's limit on a message, which a whole backlog could pass."""


@dataclass(eq=False)
class _Pending:
    """An instruction of the caller's, which may have to be sent more than once."""

    number: int
    """Its tag on the wire, since the caller's tags may be empty or repeated."""
    instruction: pb.Instruction
    failures: int = 0
    not_before: float = 0
    """When the retry delay that the server gave it ends. It holds for a new stream too."""

    def to_send(self) -> pb.Instruction:
        sent = _copy_of(self.instruction)
        # The padding lets the server refuse a tag that is too long.
        sent.tag = str(self.number).ljust(len(self.instruction.tag))
        return sent


@dataclass(eq=False)
class _Move(_Pending):
    """Also an instruction with no action, which the server answers as it does a move."""

    unanswered: UnavailableError | None = None
    """The failure of an attempt that may have been applied."""

    def note_failure(self, error: RulekeeperError) -> None:
        play = self.instruction.play
        if isinstance(error, UnavailableError) and play.request_id and not play.validate_only:
            self.unanswered = error


@dataclass(eq=False)
class _Subscription(_Pending):
    etag: str = ""
    """That of the last version that the caller has. Empty until the server has accepted it."""
    is_probing: bool = False
    """Whether it first asks for a snapshot, which the caller does not see.

    A subscription that starts after a table's last version ends without a reply. Only the
    snapshot tells that from a quiet table, so that the subscription is not kept for ever.
    """

    @property
    def key(self) -> tuple[str, int]:
        return self.instruction.subscribe.table_id, self.instruction.subscribe.seat

    def starts_after(self, table: pb.Table) -> bool:
        asked = self.instruction.subscribe
        return asked.etag == table.etag if asked.etag else asked.after_version == table.version

    def to_send(self) -> pb.Instruction:
        sent = super().to_send()
        if self.etag or self.is_probing:
            sent.subscribe.ClearField("after_version")
            sent.subscribe.etag = self.etag
        return sent


class PlayState:
    """Holds each instruction until it is done with, so that any stream can carry on from another.

    A table has one move in flight at a time. The server would play a later move although an
    earlier one had failed with UNAVAILABLE, and no retry could then restore their order.

    It is not thread-safe.
    """

    def __init__(self) -> None:
        self.stream_number = 0
        """Changes when a stream ends. A sender must stop once the number is not its own."""
        self._numbers = count(1)
        self._pending: dict[int, _Move | _Subscription] = {}
        self._moves: dict[str, deque[_Move]] = {}
        self._subscriptions: dict[tuple[str, int], _Subscription] = {}
        self._unsent: OrderedDict[int, _Pending] = OrderedDict()
        self._retries: list[tuple[float, int]] = []
        """A heap of the times at which instructions are due again, with their numbers."""
        self._last_sent = time.monotonic()
        self._reconnection = Reconnection("a PlayTable stream")
        self._has_all_requests = False
        self._caller_error: BaseException | None = None

    @property
    def has_room(self) -> bool:
        moves = len(self._pending) - len(self._subscriptions)
        return max(moves, len(self._unsent)) < MAX_BACKLOG

    @property
    def is_finished(self) -> bool:
        """Whether the caller has nothing more to send, and nothing more to be told."""
        return self._has_all_requests and not self._pending

    @property
    def has_given_up(self) -> bool:
        """Whether to end the stream now: the caller's own error must not wait out an outage."""
        return self._caller_error is not None and bool(self._retries)

    @property
    def seconds_to_next_retry(self) -> float | None:
        return max(0, self._retries[0][0] - time.monotonic()) if self._retries else None

    @property
    def seconds_to_next_send(self) -> float | None:
        """The time until a retry or a ping is due. None if only the caller can make one due."""
        if not self._pending:
            return None
        ping = max(0, self._last_sent + PING_SECONDS - time.monotonic())
        retry = self.seconds_to_next_retry
        return ping if retry is None else min(ping, retry)

    def submit(self, request: pb.PlayTableRequest) -> None:
        # Copies, so that a long subscription does not keep the whole request in memory.
        for instruction in map(_copy_of, request.instructions):
            if instruction.HasField("subscribe"):
                self._subscribe(instruction)
            elif instruction.HasField("unsubscribe"):
                self._unsubscribe(instruction.unsubscribe.table_id, instruction.unsubscribe.seat)
            else:
                self._play(instruction)

    def end_requests(self, caller_error: BaseException | None = None) -> None:
        """An error is raised once the moves before it are answered, or at the first failure."""
        self._has_all_requests, self._caller_error = True, caller_error
        if caller_error:
            for key in list(self._subscriptions):
                self._unsubscribe(*key)

    def take_request(self) -> bytes | None:
        """Return a batch or a ping, if either is due. A ping's encoding is empty."""
        batch, now = self.take_batch(), time.monotonic()
        if batch or (self._pending and now >= self._last_sent + PING_SECONDS):
            self._last_sent = now
            return batch
        return None

    def take_batch(self) -> bytes:
        """Return the next encoded PlayTableRequest, which is empty if nothing is due."""
        while self.seconds_to_next_retry == 0:
            if due := self._pending.get(heapq.heappop(self._retries)[1]):
                self._unsent[due.number] = due
        batch, size = [], 0
        while self._unsent and size < _FULL_BATCH_BYTES:
            batch.append(self._unsent.popitem(last=False)[1].to_send())
            size += batch[-1].ByteSize()
        return pb.PlayTableRequest(instructions=batch).SerializeToString()

    def receive(self, data: bytes) -> pb.PlayTableResponse:
        """Return the replies that are for the caller, with the caller's tags. There may be none."""
        response, shown = pb.PlayTableResponse.FromString(data), []
        for reply in response.replies:
            pending = self._pending.get(int(reply.tag))
            if pending and self._apply(reply, pending):
                reply.tag = pending.instruction.tag
                shown.append(reply)
        is_whole = len(shown) == len(response.replies)
        return response if is_whole else pb.PlayTableResponse(replies=shown)

    def pause_after(self, error: RulekeeperError | None) -> float | None:
        """Note that the stream has ended, and return the seconds to wait before opening another.

        Return None if there is no need of one, and raise if one cannot help.
        """
        self.stream_number += 1
        if self._caller_error:
            raise self._caller_error from None
        error = error or closed_early()
        is_final = not is_transient(error)
        if self.is_finished and not is_final:
            return None
        in_flight = [moves[0] for moves in self._moves.values()]
        for move in in_flight:
            if move.number not in self._unsent:
                move.note_failure(error)
            if move.unanswered and error.code in BEFORE_IDEMPOTENCY_CHECK and is_final:
                move.unanswered.request_id = move.instruction.play.request_id
                raise move.unanswered from error
        pause = self._reconnection.pause_after(error)

        due = [*self._subscriptions.values(), *in_flight]
        now = time.monotonic()
        ready = [(each.number, each) for each in due if each.not_before <= now]
        self._unsent = OrderedDict(sorted(ready))
        self._retries = sorted((e.not_before, e.number) for e in due if e.not_before > now)
        return pause

    def _play(self, instruction: pb.Instruction) -> None:
        if instruction.HasField("play"):
            ensure_request_id(instruction.play)
        move = _Move(next(self._numbers), instruction)
        self._pending[move.number] = move
        moves = self._moves.setdefault(instruction.play.table_id, deque())
        moves.append(move)
        if len(moves) == 1:
            self._unsent[move.number] = move

    def _subscribe(self, instruction: pb.Instruction, *, may_probe: bool = True) -> None:
        has_position = bool(instruction.subscribe.etag) or instruction.subscribe.after_version > 0
        new = _Subscription(next(self._numbers), instruction, is_probing=may_probe and has_position)
        if earlier := self._subscriptions.get(new.key):
            self._forget(earlier)
        self._subscriptions[new.key] = self._pending[new.number] = self._unsent[new.number] = new

    def _unsubscribe(self, table_id: str, seat: int) -> None:
        if subscription := self._subscriptions.get((table_id, seat)):
            self._forget(subscription)
            instruction = pb.Instruction(unsubscribe=pb.Unsubscribe(table_id=table_id, seat=seat))
            number = next(self._numbers)
            self._unsent[number] = _Pending(number, instruction)

    def _forget(self, pending: _Move | _Subscription) -> None:
        del self._pending[pending.number]
        self._unsent.pop(pending.number, None)
        if isinstance(pending, _Subscription):
            del self._subscriptions[pending.key]
            return
        table_id = pending.instruction.play.table_id
        moves = self._moves[table_id]
        moves.popleft()
        if moves:
            self._unsent[moves[0].number] = moves[0]
        else:
            del self._moves[table_id]

    def _apply(self, reply: pb.Reply, pending: _Move | _Subscription) -> bool:
        """Return whether the caller is to see the reply."""
        if reply.HasField("error"):
            return self._apply_error(reply, pending)
        self._reconnection.note_progress()
        if isinstance(pending, _Move):
            self._forget(pending)
        elif reply.HasField("update"):
            return self._apply_update(reply.update.table, pending)
        return True

    def _apply_update(self, table: pb.Table, subscription: _Subscription) -> bool:
        is_probe, subscription.is_probing = subscription.is_probing, False
        if is_probe and not subscription.starts_after(table):
            self._subscribe(subscription.instruction, may_probe=False)
        elif table.phase == pb.PHASE_ENDED:
            self._forget(subscription)
        else:
            subscription.etag, subscription.failures = table.etag, 0
        return not is_probe

    def _apply_error(self, reply: pb.Reply, pending: _Move | _Subscription) -> bool:
        error = from_status(reply.error)
        if isinstance(pending, _Move):
            pending.note_failure(error)
            may_retry = is_transient(error)
        else:
            # A server goes on counting a dead connection's subscriptions until it notices.
            is_counted_twice = bool(pending.etag) and error.reason == "TOO_MANY_STREAMS"
            may_retry = is_transient(error) or is_counted_twice
        if may_retry:
            self._retry_later(pending, error)
            return False

        was_unanswered = isinstance(pending, _Move) and pending.unanswered
        if was_unanswered and error.code in BEFORE_IDEMPOTENCY_CHECK:
            reply.error.code = code_pb2.UNAVAILABLE
        self._forget(pending)
        return True

    def _retry_later(self, pending: _Pending, error: RulekeeperError) -> None:
        if not (self._retries or pending.failures):
            log.warning("Repeating an instruction on a PlayTable stream after %s", error)
        now = time.monotonic()
        pending.not_before = now + error.retry_delay
        due = max(now + backoff(pending.failures), pending.not_before)
        heapq.heappush(self._retries, (due, pending.number))
        pending.failures += 1


def _copy_of(instruction: pb.Instruction) -> pb.Instruction:
    copy = pb.Instruction()
    copy.CopyFrom(instruction)
    return copy
