"""The parts of the translation system, wired together."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import structlog

from rulekeeper.engine.registry import Registry
from rulekeeper.storage.v1.translation_pb2 import PublicationRecord
from rulekeeper.store.interface import Store, StoreUnavailableError, Transaction
from rulekeeper.store.timeline import WallClock
from rulekeeper.translation import keys
from rulekeeper.translation.cache import Live, put_frontend
from rulekeeper.translation.frontends import frontend_record
from rulekeeper.translation.published import Edition
from rulekeeper.translation.publishing import Publisher
from rulekeeper.translation.translator_credits import validate_due
from rulekeeper.v1.translation_pb2 import FrontendString

log = structlog.get_logger()

TICK_SECONDS = 1.0
_PAUSE_AFTER_FAILURE_SECONDS = 60.0


class Translations:
    """One replica's access to every translation."""

    def __init__(
        self,
        store: Store,
        registry: Registry,
        now: WallClock,
        publish_hour: int,
        available_percent: int,
    ) -> None:
        registry.catalogue.add_package("rulekeeper.translation", "translation")
        self.store = store
        self.now = now
        self.available_percent = available_percent
        self.live = Live(store, registry)
        self.publisher = Publisher(store, publish_hour)

    async def start(self) -> None:
        """Load what is published before the first call, or do without if the store is down."""
        self.live.start()
        with suppress(StoreUnavailableError):
            await self.live.refresh()

    async def keep_running(self) -> None:
        """Do the background work, until cancelled."""
        while True:
            try:
                with suppress(StoreUnavailableError):
                    await self.do_chores()
            except Exception:
                # Games must go on, whatever is wrong here.
                log.exception("translation chores failed")
                await asyncio.sleep(_PAUSE_AFTER_FAILURE_SECONDS)
            await asyncio.sleep(TICK_SECONDS)

    async def do_chores(self) -> None:
        now = self.now()
        _announce(await self.publisher.publish_if_due(now))
        await self.catch_up(now)

    async def catch_up(self, now: int) -> Edition:
        """Make the strings and their states exact, so that no answer depends on the chores."""
        edition = await self.live.refresh()
        await validate_due(self.store, edition, now)
        return edition

    async def publish(self) -> PublicationRecord | None:
        publication = await self.publisher.publish(self.now())
        _announce(publication)
        await self.live.refresh()
        return publication

    async def register(self, frontend: str, strings: Sequence[FrontendString]) -> None:
        transaction = Transaction(keys.SHARD)
        put_frontend(transaction, frontend, frontend_record(frontend, strings))
        # What has stood its 30 days earns its credit before it can go stale.
        await self.catch_up(self.now())
        await self.store.commit(transaction)
        await self.live.refresh()


def _announce(publication: PublicationRecord | None) -> None:
    if publication:
        log.info(
            "translations published", number=publication.number, changes=publication.change_count
        )
