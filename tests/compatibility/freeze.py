"""`make freeze`: saves what this version stores, for every later version to open.

Run it once for each release, and commit the folder that it makes. Never edit an older one.
"""

import asyncio
import json
import shutil
import subprocess
import tempfile
from importlib import resources
from importlib.metadata import version
from pathlib import Path

from google.protobuf import json_format

from harness.programs import ROOT, program
from harness.redis_servers import RedisServer
from rulekeeper.engine.registry import Registry
from rulekeeper.store.sqlite import FILE_NAME
from tests.backup.stores import rulekeeper
from tests.support.site import open_site
from tests.support.tables import MOVES, open_table, seated

RELEASES = Path(__file__).with_name("releases")
TRANSLATED_KEY = "lits.refusal.swap_not_allowed"
FRENCH = "Seul le siège 2 peut échanger, juste après la première pièce."


async def play_for_a_while(site, name, **fields):
    """Leave a table in mid-game, and note what a later version must still find there."""
    clock = {"bank": {"seconds": 600}}
    table = await open_table(site.api, seats=seated("ann", "bob"), seed=1, clock=clock, **fields)
    for number in range(6):
        seat = (await table.now()).status.to_move[0]
        legal = await table.legal(seat)
        move = legal[len(legal) // 2]
        played = await table.seat(seat).play(move, request_id=f"move {number}")
    assert not played.table.status.over
    for bulky in ("view", "options"):
        played.table.ClearField(bulky)
    return name, {
        "id": table.id,
        "tokens": table.tokens,
        "last_move": {"seat": seat, "notation": move, "request_id": f"move {number}"},
        "table": json_format.MessageToDict(played.table),
    }


async def fill(site):
    """Store one of everything. The pack `mine` will then exist only in the store."""
    games = [game.id for game in (await site.api.list_games()).games]
    tables = [await play_for_a_while(site, game, game=game) for game in games]
    tables += [await play_for_a_while(site, "own pack", game="tenpenny", options={"pack": "mine"})]
    await (await open_table(site.api, seats=seated("ann", "bob"))).play(*MOVES)
    await site.evict()
    await site.api.set_thumb(player_id="bob", target_id="ann", thumb="THUMB_UP")
    await site.api.submit_translation(
        language="fr", key=TRANSLATED_KEY, translator_id="ann", text=FRENCH
    )
    await site.api.publish_translations()
    return {"player_token": (await site.player("ann")).token, "tables": dict(tables)}


async def save_loose_games(site, folder, notes):
    for game in (await site.api.list_games()).games:
        table_id = notes["tables"][game.id]["id"]
        exported = await site.api.export_table(table_id=table_id)
        (folder / f"{game.id}.state.binpb").write_bytes(exported.state.SerializeToString())
        write_json(folder / f"{game.id}.state.json", json_format.MessageToDict(exported.state))
        (folder / f"{game.id}.record.txt").write_text(exported.record, "utf-8")


def contents_of(redis):
    """Redis's own dump would not load into an older Redis."""
    contents = {}
    for key in sorted(redis.scan_iter()):
        if redis.type(key) == b"hash":
            contents[key.decode()] = {f.decode(): v.hex() for f, v in redis.hgetall(key).items()}
        else:
            contents[key.decode()] = [member.decode() for member in redis.zrange(key, 0, -1)]
    return contents


def write_json(path, value):
    path.write_text(json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False) + "\n", "utf-8")


async def freeze(folder, scratch):
    bundled = resources.files("rulekeeper.games.tenpenny") / "packs/fairground.toml"
    own_pack = bundled.read_text("utf-8").replace('id = "fairground"', 'id = "mine"', 1)
    (scratch / "mine.toml").write_text(own_pack, "utf-8")
    registry = Registry.installed(scratch)

    async with open_site(registry=registry, data_dir=scratch / "data") as site:
        notes = {"sqlite": await fill(site)}
        await save_loose_games(site, folder, notes["sqlite"])
    shutil.copy(scratch / "data" / FILE_NAME, folder)
    await rulekeeper("backup", folder / "backup.gz", data_dir=scratch / "data")

    with RedisServer(scratch / "redis") as redis:
        async with open_site(registry=registry, redis_url=redis.url) as site:
            notes["redis"] = await fill(site)
        write_json(folder / "redis.json", contents_of(redis.client))
    write_json(folder / "notes.json", notes)


if __name__ == "__main__":
    release = RELEASES / version("rulekeeper")
    if release.exists():
        raise SystemExit(f"{release.name} is already frozen. Raise the version first.")
    release.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(freeze(release, Path(temporary)))
    baseline = ("build", "proto", "--exclude-source-info", "--output", release / "api.binpb")
    subprocess.run([program("buf"), *baseline], cwd=ROOT, check=True)
