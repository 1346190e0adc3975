"""Reads Redis and PostgreSQL directly, for what the API hides: where each table is kept."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from harness.postgres_servers import PostgresServer
from harness.redis_servers import RedisServer
from rulekeeper.store.roles import LASTING_PREFIXES
from rulekeeper.tables.persistence import feed_index
from soak.evidence import Row

_ARCHIVE_DELAY = "1s"
"""Short, so that tables leave the live store while the faults go on."""


@dataclass(frozen=True)
class Stores:
    redis_url: str
    primaries: Callable[[], Sequence[RedisServer]]
    postgres: PostgresServer | None = None
    database_url: str = ""

    @property
    def settings(self) -> dict[str, str]:
        """What `serve`, `backup` and `restore` need to use these stores."""
        database = {"database_url": self.database_url} if self.postgres else {}
        return {"redis_url": self.redis_url, "archive_delay": _ARCHIVE_DELAY, **database}

    def game_rows(self) -> list[Row] | None:
        if not self.postgres:
            return None
        query = "SELECT row_to_json(games) FROM rulekeeper.games"
        return list(map(json.loads, self.postgres.sql(query, self.database_url).splitlines()))

    def live_traces(self, table_ids: Collection[str]) -> dict[str, str]:
        """For each table that the live store names, a key that does so, or has it as an entry."""
        wanted, lengths = set(table_ids), set(map(len, table_ids))
        return {
            part: key
            for key, text in self._live_names()
            for length in lengths
            for start in range(len(text) - length + 1)
            if (part := text[start : start + length]) in wanted
        }

    def _live_names(self) -> Iterator[tuple[str, str]]:
        """Each key, paired with its own name and with each of its members or fields."""
        meant_to_stay = (feed_index.PREFIX, *(() if self.postgres else LASTING_PREFIXES))
        for server in self.primaries():
            for key in map(bytes.decode, server.client.scan_iter(count=1000)):
                if key.partition("}:")[2].startswith(meant_to_stay):
                    continue
                is_index = server.client.type(key) == b"zset"
                entries = server.client.zrange(key, 0, -1) if is_index else server.client.hkeys(key)
                for text in (key, *map(bytes.decode, entries)):
                    yield key, text
