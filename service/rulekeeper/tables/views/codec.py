"""What a wire format must do so that an update can be joined from parts that are encoded once."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from google.protobuf.message import Message

from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper.v1.game_pb2 import Event, Move


class Codec(ABC):
    """Encodes messages as protobuf or as JSON.

    A *part* is some of a message's fields, in a form that only the same codec can join. An
    empty part has no fields.
    """

    @abstractmethod
    def encode(self, message: Message) -> bytes: ...

    @abstractmethod
    def table_part(self, table: pb.Table) -> bytes:
        """All of a table but its `viewer_seat`. A `view_part` may be appended to it."""

    @abstractmethod
    def view_part(self, view: Message) -> bytes:
        """A Table's `view`, given the game's own message."""

    @abstractmethod
    def events_part(self, events: Sequence[Event]) -> bytes: ...

    @abstractmethod
    def move_part(self, move: Move) -> bytes: ...

    @abstractmethod
    def play_move_response(self, table: bytes, seat: int, events: bytes, move: bytes) -> bytes:
        """Join parts into a PlayMoveResponse."""

    @abstractmethod
    def update(self, table: bytes, seat: int, events: Sequence[bytes], move: bytes) -> bytes:
        """Join parts into a WatchTableResponse, with the events of one version or more."""

    @abstractmethod
    def reply_with_update(self, reply: bytes, update: bytes) -> bytes:
        """Add an encoded WatchTableResponse to an encoded Reply that has no outcome."""

    @abstractmethod
    def play_table_response(self, replies: Sequence[bytes]) -> bytes:
        """Join encoded Reply messages into a PlayTableResponse."""
