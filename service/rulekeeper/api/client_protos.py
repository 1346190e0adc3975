"""Which proto files a client needs. Imports do not say, since an Any names no type."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.message import Message
from google.rpc import code_pb2, error_details_pb2

from rulekeeper import v1
from rulekeeper.engine.game import Game
from rulekeeper.engine.registry import Registry


def client_files(registry: Registry) -> list[FileDescriptor]:
    """The files of the API, of its errors and of every game, without those that they import."""
    names = [module.name for module in pkgutil.iter_modules(v1.__path__, f"{v1.__name__}.")]
    api = [import_module(name).DESCRIPTOR for name in names if name.endswith("_pb2")]
    return [*api, code_pb2.DESCRIPTOR, error_details_pb2.DESCRIPTOR, *game_files(registry)]


def game_files(registry: Registry) -> list[FileDescriptor]:
    """The files that define the messages that games put in an Any."""
    kinds: list[Any] = [kind for game in registry.games for kind in _payloads(registry, game)]
    return list(dict.fromkeys(kind.DESCRIPTOR.file for kind in kinds))


def _payloads(registry: Registry, game: Game[Any, Any]) -> Iterator[type[Message]]:
    yield from (game.state_type, game.move_type, game.view_type)
    # A game declares no type for its components, so ask it for them.
    pack = registry.pack(game)
    voice = registry.catalogue.voice().knowing(pack.texts if pack else {})
    if (components := game.components(pack, voice)) is not None:
        yield type(components)
