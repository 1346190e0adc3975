"""Packs and unpacks a game's own messages, which travel in a `google.protobuf.Any`."""

import pkgutil
import re
from contextlib import suppress
from functools import lru_cache
from importlib import import_module

from google.protobuf import any_pb2, descriptor_pool
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

_BUNDLED = re.compile(r"rulekeeper\.games\.[a-z_]+\.v[0-9]+(?=\.)")


def unpack(payload: any_pb2.Any) -> Message:
    """An outside game's payload stays packed unless its `_pb2` module has been imported."""
    name = payload.TypeName()
    if package := _BUNDLED.match(name):
        _import_messages(package[0])
    try:
        descriptor = descriptor_pool.Default().FindMessageTypeByName(name)
    except KeyError:
        return payload
    return GetMessageClass(descriptor).FromString(payload.value)


def pack(message: Message) -> any_pb2.Any:
    if isinstance(message, any_pb2.Any):
        return message
    payload = any_pb2.Any()
    payload.Pack(message, deterministic=True)
    return payload


@lru_cache
def _import_messages(package: str) -> None:
    # A newer server may have a game that this release does not.
    with suppress(ModuleNotFoundError):
        for module in pkgutil.iter_modules(import_module(package).__path__):
            if module.name.endswith("_pb2"):
                import_module(f"{package}.{module.name}")
