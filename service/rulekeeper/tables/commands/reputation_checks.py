"""Checks players' reputations when they take a seat."""

import asyncio
from collections.abc import Collection

from rulekeeper.engine.turn import make_event
from rulekeeper.store.interface import StoreUnavailableError
from rulekeeper.tables import reasons
from rulekeeper.tables.commands.draft import Draft
from rulekeeper.tables.commands.seats import naming
from rulekeeper.tables.model.erasure import THUMB_DOWN_WARNING
from rulekeeper.v1.game_pb2 import Event
from rulekeeper.v1.reputation_pb2 import MinimumReputation
from rulekeeper.validation.reasons import BAD_VALUE


def check_minimum(minimum: MinimumReputation) -> None:
    for name in ("min_finished_percent", "max_late_percent"):
        if not 0 <= (percent := getattr(minimum, name)) <= 100:
            raise reasons.BAD_PERCENTAGE(field=f"minimum_reputation.{name}", value=f"{percent:g}")
    if minimum.min_games < 0:
        raise BAD_VALUE(field="minimum_reputation.min_games", value=minimum.min_games)


async def check_reputations(draft: Draft, newcomers: Collection[str], host_id: str) -> None:
    """Refuse a newcomer who is below the table's minimum, and warn of any thumb down.

    A warning is part of the version that seats the player, so that not even a gap in the
    version numbers tells the others of it. It is only advice, so while profiles cannot be read,
    a table without a minimum does without it.
    """
    if draft.data.HasField("minimum_reputation"):
        for player_id in newcomers:
            if player_id != host_id:
                await draft.reputation.require(player_id, draft.data.minimum_reputation)

    seats = {name: seat for seat, name in enumerate(draft.moment.roster.player_ids, 1) if name}
    if len(seats) < 2:
        return
    try:
        dislikers = await asyncio.gather(
            *(
                draft.reputation.thumbs_down_from(name, seats if name in newcomers else newcomers)
                for name in seats
            )
        )
    except StoreUnavailableError:
        if draft.is_dry_run:  # its caller is asking for the warnings
            raise
        return
    for seat, givers in zip(seats.values(), dislikers, strict=True):
        for giver in givers:
            params = naming(draft, seat)
            draft.add_event(
                make_event(THUMB_DOWN_WARNING, seat=seat, visible_to=[seats[giver]], **params)
            )


def warnings_in(draft: Draft) -> list[Event]:
    """Only the acting seat's warnings. A dry run's other events could show it the deal."""
    events = draft.entry.events
    return [e for e in events if e.key == THUMB_DOWN_WARNING and draft.seat in e.visible_to]
