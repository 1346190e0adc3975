"""A retry that finds its change on the primary is not answered until the replicas have it too."""

import asyncio

from harness.redis_topologies import ReplicatedRedis
from tests.support.client import refused
from tests.support.site import open_site
from tests.support.stores import status_when
from tests.support.tables import MOVES, open_table

PLACE = {"language": "fr", "key": "lits.refusal.swap_not_allowed", "translator_id": "ann"}
CHANGES = {
    "creation": lambda api, _: api.create_table(game="lits", request_id="new"),
    "move": lambda _, table: table.play(MOVES[0], request_id="first"),
    "revocation": lambda _, table: table.issue_seat_token(seat=1, request_id="again"),
    "thumb": lambda api, _: api.set_thumb(player_id="ann", target_id="bob", thumb="THUMB_UP"),
    "translation": lambda api, _: api.submit_translation(**PLACE, text="Non."),
    "comment": lambda api, _: api.add_comment(**PLACE, text="Bref.", request_id="note"),
    "publication": lambda api, _: api.publish_translations(),
}


async def test_no_change_is_acknowledged_again_while_a_replica_is_silent(tmp_path):
    with ReplicatedRedis(tmp_path) as redis:
        async with open_site(redis_url=redis.url) as site:
            await status_when(site.store, lambda status: not status.error)
            table = await open_table(site.api)
            for change in CHANGES.values():
                await change(site.api, table)

            async def retry(change):
                with refused("UNAVAILABLE", "STORE_UNAVAILABLE"):
                    await change(site.api, table)

            with redis.replica.frozen():
                await asyncio.gather(*map(retry, CHANGES.values()))
            await status_when(site.store, lambda status: not status.error)
            for change in CHANGES.values():
                await change(site.api, table)
            assert (await table.now()).version == 2
