import asyncio

import pytest

from rulekeeper.v1.reputation_pb2 import THUMB_DOWN, THUMB_NONE, THUMB_UP
from tests.reputation.games import stored_fields, thumb, thumbs
from tests.support.client import refused


async def test_a_pair_has_one_thumb_which_can_be_changed_and_removed(site):
    ann = await site.player("ann")
    for given, counts in [
        (THUMB_UP, (1, 0)),
        (THUMB_UP, (1, 0)),
        (THUMB_DOWN, (0, 1)),
        (THUMB_NONE, (0, 0)),
        (THUMB_NONE, (0, 0)),
    ]:
        await ann.set_thumb(target_id="bob", thumb=given)
        assert await thumbs(ann, "bob") == counts
        assert (await ann.get_thumb(target_id="bob")).thumb == given

    assert await stored_fields(site, "ann") == await stored_fields(site, "bob") == set()


async def test_a_thumb_is_never_to_oneself(site):
    with refused("INVALID_ARGUMENT", "THUMB_TO_SELF"):
        await thumb(site.api, "ann", "ann", "up")


async def test_who_gave_a_thumb_is_private(site):
    await thumb(site.api, "ann", "bob", "down")
    bob = await site.player("bob")

    assert b"ann" not in (await bob.get_reputation(player_id="bob")).SerializeToString()
    assert not (await bob.list_thumbs()).thumbs
    with refused("PERMISSION_DENIED", "NOT_THAT_PLAYER"):
        await bob.get_thumb(player_id="ann", target_id="bob")
    with refused("PERMISSION_DENIED", "NOT_THAT_PLAYER"):
        await bob.list_thumbs(player_id="ann")


async def test_a_caller_gives_thumbs_only_as_the_player_that_its_credential_allows(site):
    created = await site.api.create_table(game="lits", seats=[{"player_id": "ann"}])

    with refused("PERMISSION_DENIED", "NOT_THAT_PLAYER"):
        await thumb(await site.player("bob"), "ann", "bob", "up")
    with refused("PERMISSION_DENIED", "PLAYER_REQUIRED"):
        await thumb(site.api.holding(created.seat_tokens[0].token), "ann", "bob", "up")
    assert await thumbs(site.api, "bob") == (0, 0)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"thumb": 0}, "BAD_THUMB"),
        ({"thumb": 9}, "BAD_THUMB"),
        ({"player_id": ""}, "MISSING_FIELD"),
        ({"target_id": ""}, "MISSING_FIELD"),
        ({"target_id": "b" * 129}, "TOO_LONG"),
        ({"target_id": "bob\n"}, "BAD_ID"),
    ],
)
async def test_a_bad_request_leaves_the_thumb_as_it_was(embedded_site, fields, reason):
    api = embedded_site.api
    await thumb(api, "ann", "bob", "up")

    with refused("INVALID_ARGUMENT", reason):
        await api.set_thumb(
            **{"player_id": "ann", "target_id": "bob", "thumb": THUMB_DOWN, **fields}
        )
    assert await thumbs(api, "bob") == (1, 0)


async def test_thumbs_given_are_listed_a_page_at_a_time_whatever_the_ids(site):
    targets = ["bob", "太郎" * 64, "a:b/c%20{3}", "tally", "game:x"]
    for target in targets:
        await thumb(site.api, "ann", target, "down")
    ann = await site.player("ann")

    pages = [await ann.list_thumbs(page_size=1)]
    while token := pages[-1].next_page_token:
        pages.append(await ann.list_thumbs(page_size=1, page_token=token))

    listed = [(given.target_id, given.thumb) for page in pages for given in page.thumbs]
    assert sorted(listed) == sorted((target, THUMB_DOWN) for target in targets)
    assert len(pages) == len(targets)


async def test_thumbs_over_rest(site):
    path = "/v1/players/a%2Fb/thumbs/%E5%A4%AA%E9%83%8E"

    assert (await site.http.put(path, json={"thumb": "THUMB_DOWN"})).json() == {}
    assert (await site.http.get(path)).json() == {"thumb": "THUMB_DOWN"}
    assert await thumbs(site.api, "太郎") == (0, 1)
    assert (await site.http.delete("/v1/players/a%2Fb/reputation")).json() == {}
    assert await thumbs(site.api, "太郎") == (0, 0)


async def test_thumbs_given_at_once_all_count(site):
    await asyncio.gather(*(thumb(site.api, f"fan {n}", "ann", "up") for n in range(30)))

    assert await thumbs(site.api, "ann") == (30, 0)


async def test_a_player_at_the_limit_can_still_change_a_thumb_or_make_room(site, monkeypatch):
    monkeypatch.setattr("rulekeeper.reputation.thumbs.MAX_THUMBS", 2)
    for target in ("bob", "cat"):
        await thumb(site.api, "ann", target, "up")

    with refused("RESOURCE_EXHAUSTED", "TOO_MANY_THUMBS"):
        await thumb(site.api, "ann", "dan", "up")
    await thumb(site.api, "ann", "bob", "down")
    await thumb(site.api, "ann", "cat", "none")
    await thumb(site.api, "ann", "dan", "up")
    assert await thumbs(site.api, "dan") == (1, 0)
