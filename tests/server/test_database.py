"""Real servers on Redis and PostgreSQL, while each of those fails."""

import asyncio
import re

import pytest

from harness.programs import ROOT, eventually
from tests.reputation.games import profile, record, resigned, thumb
from tests.support.client import refused
from tests.support.observing import Scrape, get, logged, serves
from tests.support.replicas import API_KEY, Replica
from tests.support.site import open_site
from tests.support.stores import status_when
from tests.support.tables import MOVES, open_table, seated
from tests.translation.workbench import FRENCH, string, submit

pytestmark = pytest.mark.integration


async def metric_reaches(replica, value, name, **labels):
    async def has_reached():
        return (await asyncio.to_thread(Scrape, replica)).total(name, **labels) == value

    await eventually(has_reached, f"{name} to be {value}")


async def test_games_go_on_while_postgresql_is_down_and_what_is_owed_follows(
    own_redis, own_postgres, tmp_path
):
    stores = {"redis_url": own_redis.url, "database_url": own_postgres.url}
    with Replica(tmp_path, api_keys=API_KEY, archive_delay=0, **stores) as replica:
        async with replica.api() as api:
            old = await resigned(api, "ann", "bob")
            table = await open_table(api, seats=seated("ann", "bob"), request_id="first")
            lobby = await open_table(api, seats=seated("ann", ""))
            picky = await open_table(api, seats=seated("ann", ""), minimum_reputation={})
            await eventually(
                lambda: asyncio.to_thread(lambda: not own_redis.client.keys(f"*{old}")), "the move"
            )

            own_postgres.kill()
            await metric_reaches(replica, 0, "database_up")
            ann = api.holding((await api.issue_player_token(player_id="ann")).token)
            assert len((await ann.list_tables(to_move=True)).tables) == 1
            assert (await table.play(*MOVES)).table.status.winners == [1]
            assert (await lobby.join_table(player_id="cat")).table.status.to_move == [1]
            for call in (
                picky.join_table(player_id="cat"),
                picky.delete_table(),
                api.get_table(table_id=old),
                api.list_tables(player_id="ann"),
                api.create_table(game="lits", request_id="perhaps a late retry"),
                profile(api, "ann"),
            ):
                with refused("UNAVAILABLE"):
                    await call
            await metric_reaches(replica, 1, "tables_awaiting_archive")
            assert (serves(replica, "TableService"), serves(replica, "ReputationService")) == (
                True,
                False,
            )
            assert get(f"{replica.http}/readyz").text == "ok, but the database is down\n"

            own_postgres.start()
            await metric_reaches(replica, 0, "tables_awaiting_archive")
            assert await record(api, "ann") == (2, 100, 0)
            assert own_postgres.sql("SELECT count(*) FROM rulekeeper.games") == "2"
            for phase, count in {"lobby": 1, "playing": 1, "ended": 2}.items():
                await metric_reaches(replica, count, "tables", phase=phase)
            assert logged(replica, "the database takes changes again")
            assert "postgres-secret" not in replica.output


async def test_a_server_that_starts_while_postgresql_is_down_serves_live_games(
    empty_redis, own_postgres
):
    own_postgres.kill()
    async with open_site(redis_url=empty_redis.url, database_url=own_postgres.url) as site:
        table_id = await resigned(site.api, "ann", "bob")
        own_postgres.start()

        async def is_archived():
            await site.pass_time(1)
            await site.archive()
            return own_postgres.sql("SELECT id FROM rulekeeper.games") == table_id

        await status_when(site.lasting, lambda status: not status.error)
        await eventually(is_archived, "the game to reach the database")


async def test_a_wiped_redis_takes_no_finished_game_profile_or_translation(
    database_settings, empty_redis, replies_wait_for_reports
):
    async with open_site(**database_settings) as site:
        table = await open_table(site.api, game="tenpenny", seats=seated("ann", "bob"))
        await table.resign(seat=1)
        await thumb(site.api, "bob", "ann", "up")
        await submit(site.api)
        before = (await table.export_table(), await profile(site.api, "ann"))
        await site.archive()

        empty_redis.client.flushall()

        assert (await table.export_table(), await profile(site.api, "ann")) == before
    async with open_site(**database_settings) as site:
        assert (await table.at(site.api).seat(1).now()).viewer_seat == 1
        assert (await string(site.api)).translation.text == FRENCH


async def test_the_documented_query_counts_last_week_s_games_by_game_and_winner(
    database_settings, empty_postgres, replies_wait_for_reports
):
    manual = (ROOT / "docs/postgresql.md").read_text()
    [query] = re.findall(r"```sql\n(SELECT.*?)```", manual, re.DOTALL)
    async with open_site(**database_settings) as site:
        site.clock.ms = site.store.now() - 8 * 86_400_000
        await resigned(site.api, "ann", "long ago")
        site.clock.ms = site.store.now()
        for loser, winner in [("ann", "o'neil"), ("cat", "o'neil"), ("o'neil", "花子")]:
            await resigned(site.api, loser, winner)
        deleted = await resigned(site.api, "ann", "deleted")
        mixed = await open_table(
            site.api, game="tenpenny", seats=[*seated("ann"), {"bot": "random"}], labels={"a": "1"}
        )
        await mixed.resign(seat=1)
        await site.evict()
        await site.api.delete_table(table_id=deleted)

    assert empty_postgres.sql(query).split() == ["lits|o'neil|2", "lits|花子|1", "tenpenny||1"]
    columns = "end_reason, player_ids, bots, winning_seats, labels"
    row = empty_postgres.sql(f"SELECT {columns} FROM rulekeeper.games WHERE id = '{mixed.id}'")
    assert row == 'resigned|{ann,NULL}|{NULL,random}|{2}|{"a": "1"}'
    documented = re.findall(r"^\| `(\w+)` \| `", manual, re.MULTILINE)
    names = "SELECT attname FROM pg_attribute WHERE attrelid = 'rulekeeper.games'::regclass"
    assert documented == empty_postgres.sql(f"{names} AND attnum > 0 ORDER BY attnum").split()
