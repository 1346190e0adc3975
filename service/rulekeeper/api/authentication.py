"""Works out who is calling."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rulekeeper.api import reasons
from rulekeeper.api.methods import Access
from rulekeeper.api.proxies import proxy_evidence
from rulekeeper.auth.callers import Backend, Caller, TableTokenHolder
from rulekeeper.auth.permissions import require_backend
from rulekeeper.auth.player_tokens import PLAYER_TOKEN, PlayerTokens
from rulekeeper.auth.reasons import BAD_CREDENTIAL, PLAYER_REQUIRED
from rulekeeper.auth.table_tokens import hash_of, holder_of_table_token
from rulekeeper.tables.service import Tables

ANONYMOUS = Backend()


class Authenticator:
    """Turns a bearer credential into a `Caller`, and checks that it may call the method."""

    def __init__(
        self,
        api_keys: Sequence[str],
        player_tokens: PlayerTokens,
        tables: Tables,
        *,
        only_local: bool,
    ) -> None:
        is_numbered = len(set(api_keys)) > 1
        # Looking a key up by its hash takes a time that says nothing about the key.
        self._backends = {
            hash_of(key): Backend(key, number if is_numbered else 0)
            for number, key in enumerate(api_keys, 1)
        }
        self._player_tokens = player_tokens
        self._tables = tables
        self._only_local = only_local

    async def authenticate(
        self, headers: Mapping[str, str], http_version: str, access: Access
    ) -> Caller:
        caller = await self._identify(headers.get("authorization", ""))
        needs_direct_call = caller is ANONYMOUS and self._only_local
        if needs_direct_call and (evidence := proxy_evidence(headers, http_version)):
            raise reasons.FORWARDED_CALL(evidence=evidence)
        if isinstance(caller, TableTokenHolder) and access is not Access.TABLE:
            caller = replace(caller, player_id=await self._tables.check_table_token(caller))
            if access is Access.PLAYER:
                raise PLAYER_REQUIRED()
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
        if caller := self._backends.get(hash_of(secret)) or holder_of_table_token(secret):
            return caller
        if PLAYER_TOKEN.fullmatch(secret):
            return await self._player_tokens.holder_of(secret)
        raise BAD_CREDENTIAL()
