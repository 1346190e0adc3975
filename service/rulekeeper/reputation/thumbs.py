"""Giving, changing and removing thumbs.

A thumb is stored once, with the player who receives it, in the same commit as their totals.
The giver keeps only a secondary index of whom they have rated, by which their thumbs are listed
and erased. The index entry is written before the thumb and removed after it, so a call that dies
halfway can leave a dangling entry, which is harmless, but not a thumb that cannot be found.
"""

import asyncio

from rulekeeper.reputation import reasons
from rulekeeper.reputation.repository import Profile, ProfileRepository, cursor_after
from rulekeeper.v1 import reputation_pb2 as pb

MAX_THUMBS = 10_000
"""Thumbs never expire and any id can receive one, so one player's must be bounded."""


class Thumbs:
    def __init__(self, profiles: ProfileRepository) -> None:
        self._profiles = profiles

    async def get(self, giver: str, target: str) -> pb.Thumb:
        return (await self._profiles.read(target, [giver])).ties[giver].thumb or pb.THUMB_NONE

    async def page(self, giver: str, after: str, size: int) -> tuple[list[pb.GivenThumb], str]:
        """Return a page, and the cursor of the next, which is empty at the end."""
        rated = await self._profiles.rated_by(giver, after, size + 1)
        targets = rated[:size]
        thumbs = await asyncio.gather(*(self.get(giver, target) for target in targets))
        page = [
            pb.GivenThumb(target_id=target, thumb=thumb)
            for target, thumb in zip(targets, thumbs, strict=True)
            if thumb != pb.THUMB_NONE
        ]
        return page, cursor_after(targets[-1]) if len(rated) > size else ""

    async def set(self, giver: str, target: str, thumb: pb.Thumb) -> None:
        if thumb not in (pb.THUMB_UP, pb.THUMB_DOWN, pb.THUMB_NONE):
            raise reasons.BAD_THUMB()
        if giver == target:
            raise reasons.THUMB_TO_SELF()

        if thumb == pb.THUMB_NONE:
            await self._store_thumb(giver, target, pb.THUMB_UNSPECIFIED)
            await self._index(giver, target, rated=False)
        else:
            await self._require_under_limit(giver, target)
            await self._index(giver, target, rated=True)
            await self._store_thumb(giver, target, thumb)
        # A concurrent removal or erasure may have deleted the entry of a thumb that remains.
        if await self.get(giver, target) != pb.THUMB_NONE:
            await self._index(giver, target, rated=True)

    async def index_received(self, target: Profile) -> None:
        """List each of a whole profile's thumbs under its giver, whom a backup read separately."""
        for giver, tie in target.ties.items():
            if tie.thumb:
                own = await self._profiles.read(giver, [target.player_id])
                if not own.ties[target.player_id].rated:
                    await self._index(giver, target.player_id, rated=True)

    async def _require_under_limit(self, giver: str, target: str) -> None:
        profile = await self._profiles.read(giver, [target])
        if profile.tally.rated >= MAX_THUMBS and not profile.ties[target].rated:
            raise reasons.TOO_MANY_THUMBS(limit=MAX_THUMBS)

    async def _store_thumb(self, giver: str, target: str, thumb: pb.Thumb) -> None:
        async def change(profile: Profile) -> bool:
            profile.ties[giver].thumb = thumb
            return True

        await self._profiles.edit(target, [giver], change)

    async def _index(self, giver: str, target: str, *, rated: bool) -> None:
        """Even an unchanged entry is written, which makes a concurrent erasure retry."""

        async def change(profile: Profile) -> bool:
            profile.ties[target].rated = rated
            return True

        await self._profiles.edit(giver, [target], change)
