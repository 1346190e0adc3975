"""Short games between named players, and what the store holds afterwards."""

from rulekeeper.reputation.repository import _document
from rulekeeper.v1.tables_pb2 import PHASE_ENDED

DAY = 24 * 60 * 60


async def seated(api, *players, game="lits", **fields):
    """Create a table and return its id. An empty name is an open seat."""
    seats = [{"player_id": player} for player in players]
    return (await api.create_table(game=game, seats=seats, **fields)).table.id


async def move(api, table_id, seat=0):
    legal = await api.list_table_moves(table_id=table_id, seat=seat, page_size=1)
    return (await api.play_move(table_id=table_id, move=legal.moves[0])).table


async def play_out(api, table_id):
    while (await move(api, table_id)).phase != PHASE_ENDED:
        pass


async def resigned(api, loser, winner):
    table_id = await seated(api, loser, winner)
    await api.resign(table_id=table_id, seat=1)
    return table_id


async def out_of_time(site, *players, **fields):
    """A table whose first seat has let its clock run out."""
    table_id = await seated(site.api, *players, clock={"bank": {"seconds": 1}}, **fields)
    await site.pass_time(1)
    return table_id


async def expelled(site, loser, winner):
    await site.api.expel(table_id=await out_of_time(site, loser, winner), seat=1)


async def thumb(api, giver, target, which):
    await api.set_thumb(player_id=giver, target_id=target, thumb=f"THUMB_{which.upper()}")


async def flag(api, player):
    for other in ("critic 1", "critic 2"):
        await resigned(api, other, player)
        await thumb(api, other, player, "down")


async def profile(api, player):
    return (await api.get_reputation(player_id=player)).reputation


async def record(api, player):
    """Games, percentage finished, and percentage late."""
    found = await profile(api, player)
    return found.games, found.finished_percent, found.late_percent


async def thumbs(api, player):
    found = await profile(api, player)
    return found.thumbs_up, found.thumbs_down


async def stored_fields(site, player):
    return set(await site.lasting.read_all(_document(player)))
