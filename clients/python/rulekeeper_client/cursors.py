"""How far a watch has got, so that it can resume. They do no I/O, so both clients share them.

A position is kept apart from the request, since a protobuf message frees no value that is replaced.
"""

from abc import ABC, abstractmethod
from typing import Any

from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper_client.errors import RulekeeperError
from rulekeeper_client.retrying import Reconnection, closed_early


class Cursor(ABC):
    def __init__(self, subject: str) -> None:
        self.is_at_end = False
        self._reconnection = Reconnection(subject)

    @abstractmethod
    def request(self) -> bytes:
        """The encoded request that goes on from here."""

    @abstractmethod
    def advance(self, reply: Any) -> bool:
        """Move past a reply, and return whether the caller is to see it."""

    @abstractmethod
    def pause_after_close(self) -> float:
        """The same as `pause_after`, for a stream that ended with no error."""

    def pause_after(self, error: RulekeeperError) -> float:
        """Return the seconds to wait before resuming, or raise if resuming cannot help."""
        return self._reconnection.pause_after(error)


class TableCursor(Cursor):
    """The last version that WatchTable has sent."""

    def __init__(self, request: pb.WatchTableRequest) -> None:
        super().__init__(f"the watch of table {request.table_id!r}")
        self._first = request
        self._etag = ""

    def request(self) -> bytes:
        request = pb.WatchTableRequest()
        request.CopyFrom(self._first)
        if self._etag:
            request.ClearField("after_version")
            request.etag = self._etag
        return request.SerializeToString()

    def advance(self, reply: Any) -> bool:
        self._reconnection.note_progress()
        self._etag = reply.table.etag
        self.is_at_end = reply.table.phase == pb.PHASE_ENDED
        return True

    def pause_after_close(self) -> float:
        """A stream that began after a table's last version ends with no update."""
        self.is_at_end |= not self._etag
        return 0 if self.is_at_end else self.pause_after(closed_early())


class FeedCursor(Cursor):
    """The last page that WatchChanges has sent."""

    def __init__(self, request: pb.WatchChangesRequest) -> None:
        super().__init__("the watch of the feed")
        self._cursor = request.cursor
        self._has_caught_up = False

    def request(self) -> bytes:
        return pb.WatchChangesRequest(cursor=self._cursor).SerializeToString()

    def advance(self, reply: Any) -> bool:
        """Every stream sends an empty page. After the first, it is news only for its cursor."""
        self._reconnection.note_progress()
        is_repeat = self._has_caught_up and not reply.tables and reply.cursor == self._cursor
        self._has_caught_up |= not reply.tables
        self._cursor = reply.cursor
        return not is_repeat

    def pause_after_close(self) -> float:
        return self.pause_after(closed_early())
