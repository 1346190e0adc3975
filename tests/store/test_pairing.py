"""A server refuses stores that would hide data."""

import pytest

from harness.programs import eventually
from rulekeeper.server.settings import Settings
from rulekeeper.store.interface import Fault, StoreConfigError
from tests.reputation.games import resigned, thumb, thumbs
from tests.support.client import refused
from tests.support.site import open_site
from tests.support.stores import status_when
from tests.support.tables import MOVES, open_table
from tests.translation.workbench import submit


async def refusal_to_start(**settings):
    with pytest.raises(StoreConfigError) as caught:
        async with open_site(**settings):
            pass
    return str(caught.value)


async def finish_a_guests_game(site):
    await (await open_table(site.api)).resign(seat=1)
    await site.evict()


@pytest.mark.parametrize(
    "store_something",
    [
        lambda site: thumb(site.api, "ann", "bob", "up"),
        lambda s: submit(s.api),
        finish_a_guests_game,
    ],
    ids=["profile", "translation", "archived game"],
)
async def test_a_database_is_refused_beside_a_redis_that_holds_what_lasts(
    database_settings, store_something
):
    async with open_site(redis_url=database_settings["redis_url"]) as site:
        await store_something(site)

    assert "rulekeeper restore --replace" in await refusal_to_start(**database_settings)


async def test_nobody_is_told_to_replace_a_database_that_holds_data(database_settings, own_redis):
    for settings in (database_settings, {"redis_url": own_redis.url}):
        async with open_site(**settings) as site:
            await thumb(site.api, "ann", "bob", "up")
    mixed = database_settings | {"redis_url": own_redis.url}

    advice = await refusal_to_start(**mixed)

    assert "--replace" not in advice
    own_redis.client.delete(*own_redis.client.keys(advice.split()[-1]))
    async with open_site(**mixed) as site:
        assert await thumbs(site.api, "bob") == (1, 0)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda url: url.replace("secret", "mistyped"), "password authentication failed"),
        (lambda url: url + "s", "does not exist"),
        (lambda url: url + "?colour=red", "colour"),
        (lambda url: url + "?sslmode=yes", "sslmode"),
        (lambda url: url + "?sslrootcert=/no/such.pem", "cannot read /no/such.pem"),
    ],
)
async def test_a_mistake_in_the_url_stops_the_start(database_settings, mistake, cause):
    url = mistake(database_settings["database_url"])
    assert cause in await refusal_to_start(**database_settings | {"database_url": url})


async def test_a_redis_with_only_live_games_gains_a_database_as_it_is(database_settings):
    async with open_site(redis_url=database_settings["redis_url"]) as site:
        table = await open_table(site.api)
    async with open_site(**database_settings) as site:
        assert (await table.at(site.api).play(MOVES[0])).table.version == 2


async def test_a_paired_redis_is_refused_without_its_own_database(
    database_settings, shared_postgres
):
    async with open_site(**database_settings) as site:
        await resigned(site.api, "ann", "bob")
    redis_url = database_settings["redis_url"]

    assert "give its --database-url" in await refusal_to_start(redis_url=redis_url)
    other = shared_postgres.new_database()
    assert "another database" in await refusal_to_start(redis_url=redis_url, database_url=other)


async def test_a_redis_that_is_wiped_is_paired_again(database_settings, empty_redis):
    async with open_site(**database_settings):
        empty_redis.client.flushall()

        async def is_paired():
            return empty_redis.client.exists("rulekeeper:{0}:database")

        await eventually(is_paired, "the pairing")


async def test_a_mismatch_that_an_outage_hid_at_the_start_serves_no_wrong_answer(
    own_redis, empty_postgres
):
    async with open_site(redis_url=own_redis.url) as site:
        await thumb(site.api, "ann", "bob", "up")
    own_redis.kill()

    async with open_site(redis_url=own_redis.url, database_url=empty_postgres.url) as site:
        with refused("UNAVAILABLE"):
            await thumbs(site.api, "bob")
        own_redis.start()
        status = await status_when(site.server.stores.lasting, lambda status: status.error)
        assert status.error.fault is Fault.UNUSABLE
        with refused("UNAVAILABLE"):
            await thumbs(site.api, "bob")


def test_a_database_needs_redis_beside_it():
    with pytest.raises(ValueError, match="needs --redis-url"):
        Settings(database_url="postgresql://127.0.0.1/games")
