"""Works out who is calling."""

from collections.abc import Mapping, Sequence

from rulekeeper.api import reasons
from rulekeeper.api.methods import Access
from rulekeeper.api.proxies import proxy_evidence
from rulekeeper.tables import reasons as table_reasons
from rulekeeper.tables.access import require_backend
from rulekeeper.tables.callers import Backend, Caller, Guest
from rulekeeper.tables.player_tokens import PLAYER_TOKEN
from rulekeeper.tables.service import Tables
from rulekeeper.tables.tokens import guest_with, hash_of

ANONYMOUS = Backend()


class Authenticator:
    def __init__(self, api_keys: Sequence[str], tables: Tables, *, only_local: bool) -> None:
        # Looking a key up by its hash takes a time that says nothing about the key.
        self._backends = {hash_of(key): Backend(key) for key in api_keys}
        self._key_numbers = {key: number for number, key in enumerate(api_keys, 1)}
        self._tables = tables
        self._only_local = only_local

    def key_number(self, caller: Caller) -> int | None:
        """Which of several keys an admitted caller holds. It shows when one can be retired."""
        return self._key_numbers.get(caller.secret) if len(self._key_numbers) > 1 else None

    async def admit(self, headers: Mapping[str, str], http_version: str, access: Access) -> Caller:
        caller = await self._identify(headers.get("authorization", ""))
        needs_direct_call = caller is ANONYMOUS and self._only_local
        if needs_direct_call and (evidence := proxy_evidence(headers, http_version)):
            raise reasons.FORWARDED_CALL(evidence=evidence)
        if isinstance(caller, Guest) and access is not Access.TABLE:
            await self._tables.check_guest(caller)
            if access is Access.PLAYER:
                raise table_reasons.PLAYER_REQUIRED()
        if access is Access.BACKEND:
            require_backend(caller)
        return caller

    async def _identify(self, authorization: str) -> Caller:
        if not authorization and not self._backends:
            return ANONYMOUS
        scheme, _, secret = authorization.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise reasons.NO_CREDENTIAL()
        secret = secret.strip()
        if caller := self._backends.get(hash_of(secret)) or guest_with(secret):
            return caller
        if PLAYER_TOKEN.fullmatch(secret):
            return await self._tables.player_tokens.holder_of(secret)
        raise table_reasons.BAD_CREDENTIAL()
