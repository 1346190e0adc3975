"""Wrappers that present protobuf messages as plain Python values."""

import enum
from collections.abc import Callable, Mapping
from datetime import UTC
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, dataclass_transform

from google.protobuf import message as protobuf

from rulekeeper_client import errors, payloads

ProtoT = TypeVar("ProtoT", bound=protobuf.Message)

UNSET: Any = None
"""Tells a type checker that a field may be left out."""

_READERS: dict[str, Callable[[Any], Any]] = {
    "google.protobuf.Any": payloads.unpack,
    "google.protobuf.Duration": lambda duration: duration.ToTimedelta(),
    "google.protobuf.Timestamp": lambda time: time.ToDatetime(UTC),
    "google.rpc.Status": errors.from_status,
}
_NONE_WHEN_ABSENT = frozenset(_READERS)


class Enum(enum.IntEnum):
    def __init_subclass__(cls, *, proto: str) -> None:
        _READERS[proto] = cls

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        """A newer server may send a value that this release has no name for."""
        if not isinstance(value, int):
            return None
        unknown = int.__new__(cls, value)
        unknown._name_, unknown._value_ = f"UNKNOWN_{value}", value
        return unknown


@dataclass_transform(kw_only_default=True)
class Message(Generic[ProtoT]):
    """A lazy proxy of a protobuf message. One that is absent or empty is false.

    A field cannot be assigned. It is converted when it is first read, and then kept, as with
    `functools.cached_property`. The protobuf message underneath stays as it came, so a state goes
    back whole, along with any fields that this release does not know.
    """

    _proto: ClassVar[Any]
    _pb: ProtoT

    def __init_subclass__(cls, *, proto: type[ProtoT]) -> None:
        cls._proto = proto
        _READERS[proto.DESCRIPTOR.full_name] = cls.from_pb
        for field in proto.DESCRIPTOR.fields:
            setattr(cls, field.name, _Field(field))

    def __init__(self, **fields: Any) -> None:
        vars(self)["_pb"] = self._build(fields)

    @classmethod
    def from_pb(cls, pb: ProtoT) -> Self:
        message = object.__new__(cls)
        vars(message)["_pb"] = pb
        return message

    def to_pb(self) -> ProtoT:
        """A copy as a protobuf message, to change or to give to protobuf's own tools."""
        return cast(ProtoT, self._proto.FromString(self.to_bytes()))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls.from_pb(cls._proto.FromString(data))

    def to_bytes(self) -> bytes:
        return self._pb.SerializeToString(deterministic=True)

    @classmethod
    def _build(cls, values: Mapping[str, Any]) -> ProtoT:
        fields = cls._proto.DESCRIPTOR.fields_by_name
        if unknown := values.keys() - fields.keys():
            raise TypeError(f"{cls.__name__} has no field {min(unknown)}")
        pb: ProtoT = cls._proto()
        for name, value in values.items():
            if value is None:
                continue
            try:
                pb.MergeFrom(cls._proto(**{name: _write(fields[name], value)}))
            except (TypeError, ValueError) as error:
                kind = TypeError if isinstance(error, TypeError) else ValueError
                raise kind(f"{name}: {error}") from None
        return pb

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} is read-only")

    def __bool__(self) -> bool:
        return self._pb.ByteSize() > 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and bool(self._pb == other._pb)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        fields = (f"{f.name}={getattr(self, f.name)!r}" for f, _ in self._pb.ListFields())
        return f"{type(self).__name__}({', '.join(fields)})"


class _Field:
    def __init__(self, field: Any) -> None:
        self._field = field

    def __get__(self, message: Message[Any] | None, owner: type) -> Any:
        if message is None:
            return self
        value = vars(message)[self._field.name] = _read(self._field, message._pb)
        return value


def _read(field: Any, pb: protobuf.Message) -> Any:
    value = getattr(pb, field.name)
    if entries := _map_values(field):
        return {key: _read_one(entries, each) for key, each in value.items()}
    if field.is_repeated:
        return [_read_one(field, each) for each in value]
    is_absent = field.has_presence and not pb.HasField(field.name)
    if is_absent and (not field.message_type or field.message_type.full_name in _NONE_WHEN_ABSENT):
        return None
    return _read_one(field, value)


def _read_one(field: Any, value: Any) -> Any:
    kind = field.message_type or field.enum_type
    return _READERS[kind.full_name](value) if kind else value


def _write(field: Any, value: Any) -> Any:
    if entries := _map_values(field):
        return {key: _write_one(entries, each) for key, each in dict(value).items()}
    if field.is_repeated:
        if isinstance(value, str):
            raise TypeError("expected a list, not one string")
        return [_write_one(field, each) for each in value]
    if isinstance(value, Message) and not value:
        return None
    return _write_one(field, value)


def _write_one(field: Any, value: Any) -> Any:
    kind = field.message_type.full_name if field.message_type else ""
    if isinstance(value, Message):
        return value._pb
    if kind == "rulekeeper.v1.Move" and isinstance(value, str):
        return {"notation": value}
    if kind == "google.protobuf.Any" and isinstance(value, protobuf.Message):
        return payloads.pack(value)
    return value


def _map_values(field: Any) -> Any:
    entry = field.message_type
    return entry.fields_by_name["value"] if entry and entry.GetOptions().map_entry else None
