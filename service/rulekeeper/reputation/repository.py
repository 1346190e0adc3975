"""Reads and writes what the store holds about each player.

A player is one document. Its fields are `tally`, `revision`, `tie:<player id>` for their
relationship with each other player, `rating:<game>`, and `game:<id>` to mark each game that is
being counted, which makes counting idempotent. An index beside it lists to whom the player has
given thumbs, and each shard has its part of each game's leaderboard.
Players are in different shards, so no transaction covers two of them.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable, Mapping
from hashlib import sha256
from urllib.parse import quote, unquote
from weakref import WeakValueDictionary

from rulekeeper.reputation import ratings, reasons
from rulekeeper.storage.v1.reputation_pb2 import RatingRecord, Tally, Tie
from rulekeeper.store.interface import Key, Store, Transaction, shard_of
from rulekeeper.v1.reputation_pb2 import THUMB_DOWN, THUMB_UP

PROFILES = "reputation:player:"
"""What comes before a player's id in the name of their document."""

_TALLY = "tally"
_REVISION = "revision"
_TIE = "tie:"
_GAME = "game:"
_RATING = "rating:"
_LOCK_TIMEOUT = 4.0
_ABOVE_ANY_RATING = 1_000_000


class Profile:
    """A working copy of the requested part of a player's document, which tracks its changes."""

    def __init__(self, player_id: str, fields: Mapping[str, bytes | None]) -> None:
        self.player_id = player_id
        self.tally = Tally.FromString(fields.get(_TALLY) or b"")
        self.ties = _ties_in(fields)
        self.ratings = _ratings_in(fields)
        self.marked_games = {
            name.removeprefix(_GAME) for name in fields if name.startswith(_GAME) and fields[name]
        }
        self._fields = fields

    def save_transaction(self, *, even_if_full: bool) -> Transaction:
        """The transaction that stores the copy, with its totals adjusted for changed ties."""
        key = _document(self.player_id)
        transaction = self.if_unchanged()
        transaction.even_if_full = even_if_full
        for other, old in _ties_in(self._fields).items():
            new = self.ties[other]
            if new == old:
                continue
            _add(self.tally, old, -1)
            _add(self.tally, new, +1)
            if stored := new.SerializeToString():
                transaction.put(key, _TIE + other, stored)
            else:
                transaction.unset(key, _TIE + other)
            if new.rated != old.rated:
                update_index = transaction.add if new.rated else transaction.remove
                update_index(_rated(self.player_id), _member(other))
        for game, old_rating in _ratings_in(self._fields).items():
            if self.ratings[game] != old_rating:
                transaction.put(key, _RATING + game, self.ratings[game].SerializeToString())
                transaction.remove(*self.place_on_leaderboard(game, old_rating))
                transaction.add(*self.place_on_leaderboard(game, self.ratings[game]))
        for game_id in self.marked_games:
            transaction.put(key, _GAME + game_id, b"1")

        if stored := self.tally.SerializeToString():
            transaction.put(key, _TALLY, stored)
            transaction.put(key, _REVISION, os.urandom(8))
        else:
            transaction.drop(key)
        return transaction

    def index_transaction(self) -> Transaction:
        """The transaction that rebuilds the indexes of a whole profile, for a restore."""
        index = _rated(self.player_id)
        transaction = Transaction(index.shard)
        for other, tie in self.ties.items():
            if tie.rated:
                transaction.add(index, _member(other))
        for game, rating in self.ratings.items():
            transaction.add(*self.place_on_leaderboard(game, rating))
        return transaction

    def place_on_leaderboard(self, game: str, rating: RatingRecord) -> tuple[Key, str]:
        """The index and the member, which sorts the best first."""
        inverse = round((_ABOVE_ANY_RATING - ratings.cautious_estimate(rating)) * 1e6)
        index = Key(shard_of(self.player_id), _leaderboard(game))
        return index, f"{inverse:014d}{_member(self.player_id)}"

    def if_unchanged(self) -> Transaction:
        """An empty transaction that commits only if the document is still as it was read."""
        key = _document(self.player_id)
        transaction = Transaction(key.shard)
        transaction.expect(key, _REVISION, self._fields.get(_REVISION))
        return transaction


class ProfileRepository:
    """Loads and stores profiles, with optimistic concurrency on each one's revision."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # Only to save retries: every commit is conditional.
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def read(
        self, player_id: str, others: Iterable[str] = (), game_id: str = "", rated_game: str = ""
    ) -> Profile:
        """Read a player's totals, their ties to some others, a game's mark, and one rating."""
        names = [_TALLY, _REVISION, *(_TIE + other for other in others)]
        if game_id:
            names.append(_GAME + game_id)
        if rated_game:
            names.append(_RATING + rated_game)
        values = await self._store.read(_document(player_id), *names)
        return Profile(player_id, dict(zip(names, values, strict=True)))

    async def read_whole(self, player_id: str) -> Profile:
        return Profile(player_id, await self._store.read_all(_document(player_id)))

    async def edit(
        self,
        player_id: str,
        others: Iterable[str],
        change: Callable[[Profile], Awaitable[bool]],
        game_id: str = "",
        rated_game: str = "",
    ) -> None:
        """Read, change, compare-and-swap and retry. `change` returns whether to store."""
        others = list(others)
        lock = self._locks.setdefault(player_id, asyncio.Lock())
        try:
            async with asyncio.timeout(_LOCK_TIMEOUT), lock:
                while True:
                    profile = await self.read(player_id, others, game_id, rated_game)
                    # With nothing to store, this still confirms what was read.
                    transaction = profile.if_unchanged()
                    if await change(profile):
                        # A table cannot be deleted until its game has been counted.
                        transaction = profile.save_transaction(even_if_full=bool(game_id))
                    if await self._store.commit(transaction):
                        return
        except TimeoutError:
            raise reasons.PROFILE_BUSY() from None

    async def delete(self, profile: Profile) -> bool:
        """Drop all of a player's own data, unless it has changed since it was read."""
        transaction = profile.if_unchanged()
        transaction.drop(_document(profile.player_id))
        transaction.drop(_rated(profile.player_id))
        for game, rating in profile.ratings.items():
            transaction.remove(*profile.place_on_leaderboard(game, rating))
        return await self._store.commit(transaction)

    async def unmark(self, player_id: str, game_id: str) -> None:
        key = _document(player_id)
        transaction = Transaction(key.shard)
        transaction.unset(key, _GAME + game_id)
        await self._store.commit(transaction)

    async def rated_by(self, player_id: str, after: str, limit: int) -> list[str]:
        """List whom a player has rated, from a `cursor_after` or else from the start."""
        members = await self._store.members(_rated(player_id), after=after, limit=limit)
        return [unquote(member.partition(":")[2]) for member in members]

    async def leaders(
        self, game: str, after: str, limit: int
    ) -> list[tuple[str, RatingRecord, str]]:
        """Players from best to worst, each with their rating and the cursor that follows them."""
        members = await self._store.merged_members(_leaderboard(game), after=after, limit=limit)
        places = [member.partition(":") for member in members]
        player_ids = [unquote(quoted) for _, _, quoted in places]
        found = await self._store.read_each(list(map(_document, player_ids)), _RATING + game)
        return [
            (player_id, RatingRecord.FromString(stored or b""), f"{place};")
            for player_id, [stored], (place, _, _) in zip(player_ids, found, places, strict=True)
        ]


def cursor_after(other: str) -> str:
    """A cursor into a list of rated players, which is short however long their ids are."""
    return f"{_digest(other)};"


def _member(other: str) -> str:
    return f"{_digest(other)}:{quote(other)}"


def _digest(player_id: str) -> str:
    return sha256(player_id.encode()).hexdigest()[:16]


def _document(player_id: str) -> Key:
    return Key(shard_of(player_id), PROFILES + player_id)


def _rated(player_id: str) -> Key:
    return Key(shard_of(player_id), f"reputation:rated:{player_id}")


def _leaderboard(game: str) -> str:
    return f"reputation:leaderboard:{game}"


def _ratings_in(fields: Mapping[str, bytes | None]) -> dict[str, RatingRecord]:
    return {
        name.removeprefix(_RATING): RatingRecord.FromString(value or b"")
        for name, value in fields.items()
        if name.startswith(_RATING)
    }


def _ties_in(fields: Mapping[str, bytes | None]) -> dict[str, Tie]:
    return {
        name.removeprefix(_TIE): Tie.FromString(value or b"")
        for name, value in fields.items()
        if name.startswith(_TIE)
    }


def _add(tally: Tally, tie: Tie, times: int) -> None:
    tally.thumbs_up += times * (tie.thumb == THUMB_UP)
    tally.thumbs_down += times * (tie.thumb == THUMB_DOWN)
    tally.partners += times * tie.played
    tally.unhappy_partners += times * (tie.played and tie.thumb == THUMB_DOWN)
    tally.rated += times * tie.rated
