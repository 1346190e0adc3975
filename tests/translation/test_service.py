"""Who may call, what may be sent, and what REST adds."""

import pytest

from rulekeeper.translation.limits import MAX_REFUSAL_LENGTH
from tests.support.client import refused
from tests.support.playing import installed
from tests.support.site import open_site
from tests.translation.workbench import (
    DAY,
    FRENCH,
    KEY,
    refusal,
    register,
    served,
    state,
    submit,
    translator,
)


@pytest.fixture
def api(embedded_site):
    return embedded_site.api


async def test_a_translator_acts_only_as_themselves(site):
    ann = await translator(site, "ann")
    assert (await submit(ann, by="")).translation.translator_id == "ann"
    for call in (
        submit(ann, by="bob"),
        ann.add_comment(language="fr", key=KEY, translator_id="bob", text="Hm"),
        ann.get_translator(translator_id="bob"),
    ):
        with refused("PERMISSION_DENIED", "NOT_THAT_PLAYER"):
            await call
    for call in (ann.publish_translations(), register(ann, buy="Buy")):
        with refused("PERMISSION_DENIED", "API_KEY_REQUIRED"):
            await call
    with refused("PERMISSION_DENIED", "TRANSLATOR_REQUIRED"):
        await submit(await site.player("ann"))


async def test_strings_are_filtered_by_module_state_and_words_and_progress_agrees(site):
    async def names(**filters):
        page = await site.api.list_strings(language="fr", module="frontend.shop", **filters)
        return "".join(each.key[-1] for each in page.strings)

    a, b, c, _ = await register(site.api, a="A", b="B", c="C", d="D")
    await register(site.api, "shop2", e="E")
    await submit(site.api, "Été", a)
    site.clock.jump(30 * DAY)
    await submit(site.api, "Hiver", b)
    await submit(site.api, "Automne", c)
    await register(site.api, a="A", b="B", c="New", d="D")

    assert await names() == "abcd"
    assert await names(states=["TRANSLATION_STATE_VALIDATED"]) == "a"
    assert await names(states=["TRANSLATION_STATE_STALE", "TRANSLATION_STATE_UNTRANSLATED"]) == "cd"
    assert await names(query="éTÉ") == "a"
    progress = await site.api.get_progress(language="fr")
    [shop] = [module for module in progress.modules if module.module == "frontend.shop"]
    assert (shop.total, shop.validated, shop.open, shop.stale, shop.untranslated) == (4, 1, 1, 1, 1)
    assert progress.overall.total == sum(module.total for module in progress.modules)
    with refused("NOT_FOUND", "UNKNOWN_MODULE"):
        await site.api.list_strings(language="fr", module="lit")


async def test_a_translator_who_saw_something_older_is_told(api):
    await submit(api, expected_revision=0)
    with refused("ABORTED", "STALE_REVISION"):
        await submit(api, FRENCH + "!", by="bob", expected_revision=0)
    with refused("ABORTED", "SOURCE_CHANGED"):
        await submit(api, FRENCH + "!", expected_source="No ${game} in ${games}")


async def test_a_bad_submission_is_refused_by_name_and_changes_nothing(api):
    for fields, reason in [
        ({"text": " \n"}, "MISSING_FIELD"),
        ({"text": "\u200b\ufeff"}, "MISSING_FIELD"),
        ({"by": ""}, "MISSING_FIELD"),
        ({"by": "x" * 129}, "TOO_LONG"),
        ({"text": FRENCH.ljust(MAX_REFUSAL_LENGTH + 1, "x")}, "TEXT_TOO_LONG"),
        ({"text": "\u0323\u0301" * 200_000}, "TEXT_TOO_LONG"),
        ({"reason": "x" * 2001}, "TEXT_TOO_LONG"),
        ({"text": FRENCH + "\x1b[2J"}, "BAD_CHARACTER"),
        ({"text": FRENCH + "\u202e"}, "BAD_CHARACTER"),
        ({"language": "french"}, "BAD_LANGUAGE"),
        ({"language": "jp"}, "BAD_LANGUAGE"),
        ({"language": "fr\n"}, "BAD_LANGUAGE"),
    ]:
        with refused("INVALID_ARGUMENT", reason):
            await submit(api, **fields)
    assert await state(api) == "UNTRANSLATED"


async def test_a_rare_language_can_be_translated_into_and_any_tag_can_be_asked_for(api):
    assert (await submit(api, language="kmr-Latn")).changed
    assert await served(api, language="jp") == await served(api, language="en")


async def test_a_separator_may_become_a_bare_space(api):
    [key] = await register(api, comma=", ")
    assert (await submit(api, " ", key, "th")).translation.text == " "


async def test_a_bad_frontend_string_is_refused_by_name(api):
    buy = {"name": "buy", "source": "Buy"}
    for frontend, strings, reason in [
        ("My.Shop", [buy], "BAD_FRONTEND_NAME"),
        ("shop", [{**buy, "name": "buy now"}], "BAD_STRING_NAME"),
        ("shop", [buy, buy], "STRING_NAMED_TWICE"),
        ("shop", [{**buy, "source": ""}], "MISSING_FIELD"),
        ("shop", [buy] * 5001, "TOO_MANY_STRINGS"),
    ]:
        with refused("INVALID_ARGUMENT", reason):
            await api.register_strings(frontend=frontend, strings=strings)


async def test_a_translation_is_never_a_format_string(api):
    tricks = "{0.__class__} {game} % d \\1 $game <img src=x>"
    await submit(api, f"{tricks} ${{game}} ${{games}}")
    await api.publish_translations()
    assert (await refusal(api, "fr")).message.startswith(f"{tricks} go ")


async def test_the_longest_refusal_still_fits_in_a_grpc_trailer(api):
    for language in ("en", "fr"):
        await submit(api, "${game}${games}".ljust(MAX_REFUSAL_LENGTH, "😀"), language=language)
    await api.publish_translations()
    for _ in range(20):
        assert (await refusal(api, "fr")).locale == "fr"


async def test_a_stream_that_is_already_open_hears_a_publication(api):
    table_id = (await api.create_table(game="lits")).table.id
    stream = api.speaking("fr").watch_table(table_id=table_id)
    await stream.next()
    await submit(api, "Le siège ${seat} abandonne.", "table.event.resigned")
    await api.publish_translations()
    await api.resign(table_id=table_id, seat=2)
    assert (await stream.next()).events[0].text == "Le siège 2 abandonne."


async def test_published_text_belongs_to_one_server(api, tmp_path):
    await submit(api)
    await api.publish_translations()
    async with open_site(data_dir=tmp_path / "other") as other:
        assert (await refusal(other.api, "fr")).locale == "en"
    assert installed().catalogue.voice("fr").look_up(KEY)[0] == "en"
    assert await served(api) == FRENCH


async def test_a_catalogue_is_fetched_again_only_when_its_texts_change(embedded_site):
    http, api, path = embedded_site.http, embedded_site.api, "/v1/languages/fr/catalogue"
    first = await http.get(path)
    etag = first.headers["etag"]
    assert first.headers["cache-control"] == "private, no-cache"
    assert (await api.get_catalogue(language="fr", etag=first.json()["etag"])).not_modified

    await submit(api, "${game} ${games}", language="de")
    await api.publish_translations()
    for held in (etag, etag.removeprefix("W/"), f'"other", {etag}', "*"):
        again = await http.get(path, headers={"if-none-match": held})
        assert (again.status_code, again.content, again.headers["etag"]) == (304, b"", etag)

    put = await http.put(
        f"/v1/languages/fr/translations/{KEY}", json={"translatorId": "ann", "text": FRENCH}
    )
    assert put.json()["warnings"] == []
    await http.post("/v1/translations:publish")
    changed = await http.get(path, headers={"if-none-match": etag})
    assert (changed.status_code, changed.json()["texts"][KEY]) == (200, FRENCH)
