"""Works out who is calling."""

from collections.abc import Sequence
from dataclasses import replace

from rulekeeper.api import reasons
from rulekeeper.api.limits.bad_credentials import BadCredentials
from rulekeeper.api.methods import Access, Method
from rulekeeper.api.proxies import proxy_evidence
from rulekeeper.api.request_context import RequestContext
from rulekeeper.auth.callers import Backend, Caller, TableTokenHolder
from rulekeeper.auth.permissions import require_backend
from rulekeeper.auth.player_tokens import PLAYER_TOKEN, PlayerTokens
from rulekeeper.auth.reasons import BAD_CREDENTIAL, PLAYER_REQUIRED, TOKEN_EXPIRED
from rulekeeper.auth.table_tokens import hash_of, holder_of_table_token
from rulekeeper.engine.refusals import Refusal
from rulekeeper.tables.reasons import UNKNOWN_TABLE
from rulekeeper.tables.service import Tables

ANONYMOUS = Backend()


class Authenticator:
    """Turns a bearer credential into a `Caller`, and checks that it may call the method."""

    def __init__(
        self,
        api_keys: Sequence[Backend],
        player_tokens: PlayerTokens,
        tables: Tables,
        *,
        only_local: bool,
    ) -> None:
        self.use_keys(api_keys)
        self._player_tokens = player_tokens
        self._tables = tables
        self._only_local = only_local
        self._bad_credentials = BadCredentials()

    def use_keys(self, api_keys: Sequence[Backend]) -> None:
        # Looking a key up by its hash takes a time that says nothing about the key.
        self._backends = {hash_of(backend.secret): backend for backend in api_keys}

    async def authenticate(self, context: RequestContext, method: Method) -> Caller:
        secret = _secret_in(context) or ""
        is_unverified = secret and not self._bad_credentials.is_verified(secret)
        if is_unverified and hash_of(secret) not in self._backends:
            await self._bad_credentials.wait_for_lookup(context.address)
        caller = await self.recheck(context, method)
        if is_unverified and method.access is not Access.TABLE:
            self.note_success(caller)
        return caller

    async def recheck(self, context: RequestContext, method: Method) -> Caller:
        """As `authenticate`, for a call that has already been let in, such as an open stream."""
        caller, access = await self._identify(context), method.access
        if isinstance(caller, Backend):
            _note_key(caller, context)
            if caller.scope not in method.scopes:
                raise reasons.OUT_OF_SCOPE(scope=caller.scope.value, method=method.name)
        needs_direct_call = caller is ANONYMOUS and self._only_local
        if needs_direct_call and (
            evidence := proxy_evidence(context.headers, context.http_version)
        ):
            raise reasons.FORWARDED_CALL(evidence=evidence)
        if isinstance(caller, TableTokenHolder) and access is not Access.TABLE:
            caller = replace(caller, player_id=await self._tables.check_table_token(caller))
            if access is Access.PLAYER:
                raise PLAYER_REQUIRED()
        if access is Access.BACKEND:
            require_backend(caller)
        return caller

    def note_success(self, caller: Caller) -> None:
        """A table's token is checked by the method, so only a call's end shows that it is good."""
        self._bad_credentials.note_success(caller.secret)

    def counted(self, context: RequestContext, refusal: Refusal) -> Refusal:
        """Count a refusal if it is for a bad credential. Return the one that the caller gets."""
        names_no_table = refusal.reason is UNKNOWN_TABLE and isinstance(
            context.caller, TableTokenHolder
        )
        if names_no_table or refusal.reason in (BAD_CREDENTIAL, TOKEN_EXPIRED):
            secret = _secret_in(context) or ""
            return self._bad_credentials.note_failure(secret, context.address) or refusal
        return refusal

    async def _identify(self, context: RequestContext) -> Caller:
        secret = _secret_in(context)
        if secret is None:
            if self._backends or context.headers.get("authorization"):
                raise reasons.NO_CREDENTIAL()
            return ANONYMOUS
        digest = hash_of(secret)
        if caller := self._backends.get(digest) or holder_of_table_token(secret, digest):
            return caller
        if PLAYER_TOKEN.fullmatch(secret):
            return await self._player_tokens.holder_of(secret)
        raise BAD_CREDENTIAL()


def _note_key(backend: Backend, context: RequestContext) -> None:
    if backend.key_number:
        context.log_fields["api_key_number"] = backend.key_number
    if backend.key_name:
        context.log_fields["api_key_name"] = backend.key_name


def _secret_in(context: RequestContext) -> str | None:
    scheme, _, secret = context.headers.get("authorization", "").strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None
