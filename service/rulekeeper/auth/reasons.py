"""Why a credential may be refused."""

from rulekeeper.engine.refusals import Kind, Reasons

# The scope is part of each public message key and error domain, so it cannot follow the package.
REASONS = Reasons("table")

BAD_CREDENTIAL = REASONS.add("BAD_CREDENTIAL", Kind.UNAUTHENTICATED)
TOKEN_EXPIRED = REASONS.add("TOKEN_EXPIRED", Kind.UNAUTHENTICATED)
API_KEY_REQUIRED = REASONS.add("API_KEY_REQUIRED", Kind.FORBIDDEN)
PLAYER_REQUIRED = REASONS.add("PLAYER_REQUIRED", Kind.FORBIDDEN)
NOT_THAT_PLAYER = REASONS.add("NOT_THAT_PLAYER", Kind.FORBIDDEN)
