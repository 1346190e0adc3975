"""Nothing is lost or doubled when replicas race, die, or lose their store."""

import asyncio

import pytest

from harness.programs import eventually
from harness.redis_topologies import RedisCluster
from rulekeeper.store.interface import StoreUnavailableError
from tests.support.client import refused
from tests.support.replicas import Replica
from tests.support.site import open_site
from tests.translation.workbench import (
    DAY,
    FRENCH,
    KEY,
    credits_of,
    refusal,
    register,
    served,
    submit,
)

pytestmark = pytest.mark.integration


@pytest.fixture
async def pair(empty_redis):
    async with (
        open_site(redis_url=empty_redis.url) as one,
        open_site(redis_url=empty_redis.url, clock=one.clock) as other,
    ):
        yield one, other


async def test_a_french_translation_is_published_and_refuses_in_french_on_another_replica(
    own_redis, tmp_path
):
    with (
        Replica(tmp_path, redis_url=own_redis.url) as one,
        Replica(tmp_path, redis_url=own_redis.url) as other,
    ):
        async with one.api() as here, other.api() as there:
            table_id = (await there.create_table(game="lits")).table.id

            async def said():
                with refused("FAILED_PRECONDITION", "SWAP_NOT_ALLOWED") as caught:
                    await there.speaking("fr-FR,fr;q=0.9,en;q=0.8").play_move(
                        table_id=table_id, move={"notation": "swap"}
                    )
                return caught.value.localized.locale == "fr" and caught.value.localized.message

            await submit(here, "L'échange est interdit.", "lits.refusal.swap_not_allowed")
            await here.publish_translations()
            one.kill()
            assert await eventually(said, "French") == "L'échange est interdit."


async def test_racing_changes_and_comments_are_each_kept_once(pair):
    place = {"language": "fr", "key": KEY}
    await asyncio.gather(
        *(submit(site.api, f"{FRENCH}{n}", by=f"p{n}") for n, site in enumerate(pair * 5)),
        *(
            site.api.add_comment(**place, translator_id="ann", text=str(n), request_id=str(n))
            for n in range(5)
            for site in pair
        ),
    )
    revisions = (await pair[0].api.list_revisions(**place)).revisions
    comments = (await pair[1].api.list_comments(**place)).comments
    assert sorted(each.translator_id for each in revisions) == [f"p{n}" for n in range(10)]
    assert sorted(each.text for each in comments) == list("01234")


async def test_racing_replicas_credit_once_and_publish_once(pair):
    one, other = pair
    for key in await register(one.api, **{f"s{n}": "Text" for n in range(20)}):
        await submit(other.api, "Texte", key)
    one.clock.jump(30 * DAY)
    await asyncio.gather(*(site.server.translations.run_due_jobs() for site in pair * 4))

    publication = (await other.api.get_progress(language="fr")).last_publication
    assert (await credits_of(one.api), publication.number, publication.change_count) == (20, 1, 20)


async def test_a_change_made_during_a_publication_waits_for_the_next(site, monkeypatch):
    store = site.lasting
    commit = store.commit

    async def overtaken(transaction):
        monkeypatch.undo()
        await submit(site.api, FRENCH + "!")
        return await commit(transaction)

    await submit(site.api)
    monkeypatch.setattr(store, "commit", overtaken)
    await site.api.publish_translations()
    assert await served(site.api) == FRENCH
    await site.api.publish_translations()
    assert await served(site.api) == FRENCH + "!"


@pytest.mark.parametrize("landed", [True, False])
async def test_a_validation_whose_outcome_is_unknown_counts_once(site, monkeypatch, landed):
    store = site.lasting
    commit = store.commit

    async def cut_off(transaction):
        if landed:
            await commit(transaction)
        raise StoreUnavailableError("down")

    await submit(site.api)
    monkeypatch.setattr(store, "commit", cut_off)
    site.clock.jump(30 * DAY)
    await asyncio.gather(credits_of(site.api), return_exceptions=True)
    monkeypatch.undo()
    assert await credits_of(site.api) == 1


async def test_text_is_still_served_with_the_store_down(own_redis):
    async with open_site(redis_url=own_redis.url) as running:
        await submit(running.api)
        await running.api.publish_translations()
        async with open_site(redis_url=own_redis.url) as newcomer:
            assert await served(newcomer.api) == FRENCH

        own_redis.kill()
        assert (await refusal(running.api, "fr")).locale == "fr"
        assert await served(running.api) == FRENCH
        with refused("UNAVAILABLE"):
            await submit(running.api, FRENCH + "!")
        async with open_site(redis_url=own_redis.url) as newcomer:
            assert (await refusal(newcomer.api, "fr, ja")).locale == "ja"


async def test_a_translation_is_validated_and_published_on_a_cluster(tmp_path):
    with RedisCluster(tmp_path) as cluster:
        async with open_site(redis_url=cluster.url) as site:
            await register(site.api, buy="Buy")
            await submit(site.api)
            await site.api.add_comment(language="fr", key=KEY, translator_id="ann", text="Hm")
            site.clock.jump(30 * DAY)
            await site.server.translations.run_due_jobs()
            assert (await credits_of(site.api), await served(site.api)) == (1, FRENCH)


async def test_every_key_is_named_for_backup_and_none_expires(pair, empty_redis):
    api = pair[0].api
    await register(api, buy="Buy")
    await submit(api)
    await api.add_comment(language="fr", key=KEY, translator_id="ann", text="Hm", request_id="1")
    pair[0].clock.jump(30 * DAY)
    await pair[0].server.translations.run_due_jobs()
    await submit(api, language="de")

    keys = empty_redis.client.keys()
    assert len(keys) == 13
    for key in keys:
        assert (key.split(b":")[2], empty_redis.client.ttl(key)) == (b"translation", -1)
