"""Turns what redis-py raises into StoreUnavailableError."""

from redis import exceptions

from rulekeeper.store.interface import Fault, StoreUnavailableError

FAILURES = (exceptions.RedisError, OSError)
"""What redis-py raises when Redis is down, slow, failing over or refusing a command."""

REDIRECTIONS = (exceptions.AskError, exceptions.TryAgainError)
"""A Cluster's answers about a slot that has moved, or is moving."""

_PASSING_ERRORS = (*REDIRECTIONS, exceptions.ClusterDownError)


class WrongServerError(exceptions.ConnectionError):
    """An address led to a server that has not been checked. No command was sent to it."""


def unavailable(cause: Exception) -> StoreUnavailableError:
    if isinstance(cause, StoreUnavailableError):
        return StoreUnavailableError(str(cause), cause.fault)
    text = "Redis did not answer in time" if isinstance(cause, TimeoutError) else str(cause)
    error = StoreUnavailableError(text or type(cause).__name__)
    error.__cause__ = cause
    return error


def refused_write(cause: Exception) -> StoreUnavailableError:
    """The error for a transaction that Redis received and answered with an error."""
    error = unavailable(cause)
    if isinstance(cause, exceptions.OutOfMemoryError):
        error.fault = Fault.FULL
    elif not isinstance(cause, _PASSING_ERRORS):
        error.fault = Fault.READ_ONLY
    return error
