"""Erasing a translator."""

import asyncio

from rulekeeper.translation import keys
from tests.reputation.faults import Stall
from tests.support.client import refused
from tests.support.stores import contents_of
from tests.translation.workbench import (
    DAY,
    FRENCH,
    KEY,
    credits_of,
    register,
    served,
    state,
    string,
    submit,
    translator,
)

LEAVER = "zoë the leaver"


async def authors(api):
    revisions = (await api.list_revisions(language="fr", key=KEY)).revisions
    comments = (await api.list_comments(language="fr", key=KEY)).comments
    return [[each.translator_id for each in history] for history in (revisions, comments)]


async def test_the_name_leaves_the_store_and_the_work_stays(site):
    api = site.api
    for key in await register(api, **{f"s{number}": "Buy" for number in range(101)}):
        await submit(api, "Kaufen", key, "de", by=LEAVER)
    for text, by in [(FRENCH + "?", LEAVER), (FRENCH + "!", "bob"), (FRENCH, LEAVER)]:
        await submit(api, text, by=by)
        await api.add_comment(language="fr", key=KEY, translator_id=by, text="Hm", request_id=text)
    await api.add_comment(language="it", key=KEY, translator_id=LEAVER, text="Boh")
    await api.publish_translations()
    site.clock.jump(30 * DAY)
    assert await credits_of(api, LEAVER) == 102

    await api.erase_translator(translator_id=LEAVER)

    assert "the leaver" not in repr(await contents_of(site.lasting))
    assert await authors(api) == [["", "bob", ""], ["", "bob", ""]]
    assert (await served(api), await state(api)) == (FRENCH, "VALIDATED")


async def test_an_open_translation_is_validated_and_credits_nobody(site):
    await submit(site.api, by=LEAVER)
    await site.api.erase_translator(translator_id=LEAVER)
    site.clock.jump(30 * DAY)

    assert await state(site.api) == "VALIDATED"
    assert not await site.lasting.read_all(keys.TRANSLATORS)


async def test_a_change_made_during_an_erasure_is_kept(site):
    await submit(site.api, by=LEAVER)
    contributions = keys.contributions(LEAVER)
    stall = Stall(
        site, "commit", lambda commit: contributions in (step.key for step in commit.writes)
    )
    erasure = asyncio.ensure_future(site.api.erase_translator(translator_id=LEAVER))
    await stall.reached.wait()
    await submit(site.api, FRENCH + "!", by="bob")
    stall.go_on.set()
    await erasure

    assert (await string(site.api)).translation.text == FRENCH + "!"
    assert await authors(site.api) == [["bob", ""], []]


async def test_only_a_backend_can_erase(embedded_site):
    with refused("PERMISSION_DENIED", "API_KEY_REQUIRED"):
        await (await translator(embedded_site, "ann")).erase_translator(translator_id="ann")
