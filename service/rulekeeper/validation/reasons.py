"""Why a field of a request may be refused."""

from rulekeeper.engine.refusals import Reasons

# The scope is part of each public message key and error domain, so it cannot follow the package.
REASONS = Reasons("table")

TOO_LONG = REASONS.unreadable("TOO_LONG")
TOO_MANY = REASONS.unreadable("TOO_MANY")
BAD_ID = REASONS.unreadable("BAD_ID")
BAD_DURATION = REASONS.unreadable("BAD_DURATION")
BAD_VALUE = REASONS.unreadable("BAD_VALUE")
