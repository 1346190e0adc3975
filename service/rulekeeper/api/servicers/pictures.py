"""Draws each picture of a table once, however many people ask for it."""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary

from rulekeeper.api.methods import Call
from rulekeeper.runtime.sized_cache import SizedCache
from rulekeeper.tables.model.state import etag_of
from rulekeeper.tables.model.table import Table, Version
from rulekeeper.tables.views.render import picture_of
from rulekeeper.tables.views.summary import roster_at
from rulekeeper.v1.game_pb2 import PictureFormat
from rulekeeper.v1.tables_pb2 import RenderTableResponse

_MAX_BYTES = 8 << 20


class Pictures:
    """A cache of pictures. Those who miss together wait for one drawing (single flight)."""

    def __init__(self) -> None:
        self._drawn = SizedCache[Hashable, RenderTableResponse](_MAX_BYTES)
        self._drawing = WeakValueDictionary[Hashable, asyncio.Lock]()

    async def of(
        self, table: Table, version: Version, seat: int, kind: PictureFormat, call: Call
    ) -> RenderTableResponse:
        """Callers do not change the message that they get."""
        # Erasing a player changes the names in every version, and no etag.
        names = roster_at(table, version.moment).SerializeToString(deterministic=True)
        key = (table.id, etag_of(version.moment), names, seat, kind, call.voice)
        async with self._drawing.setdefault(key, asyncio.Lock()):
            picture = self._drawn.get(key)
            if picture is None:
                picture = await call.offload(picture_of, table, version, seat, kind, call.voice)
                self._drawn.put(key, picture, picture.ByteSize() + len(names))
            return picture
