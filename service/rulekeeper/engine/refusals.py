"""Domain errors: a stable reason with parameters, which the API or the CLI translates."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Self

MAX_QUOTE_LENGTH = 120


class Term(NamedTuple):
    """A parameter that programs read as an id, and people as the text of a message key."""

    value: str
    key: str


Param = str | int | Term


class Kind(Enum):
    """The category of a refusal. The API maps each to one status code."""

    UNREADABLE = auto()
    ILLEGAL = auto()
    STALE = auto()
    MISSING = auto()
    UNAUTHENTICATED = auto()
    FORBIDDEN = auto()
    EXHAUSTED = auto()
    UNAVAILABLE = auto()
    UNSUPPORTED = auto()
    INTERNAL = auto()


@dataclass(frozen=True, slots=True)
class Reason:
    """An error code. Call it with parameters to make a Refusal: `raise OVERLAP(cells="a1")`."""

    scope: str
    name: str
    kind: Kind

    @property
    def key(self) -> str:
        return f"{self.scope}.refusal.{self.name.lower()}"

    def __call__(self, **params: Param) -> "Refusal":
        return Refusal(self, params)


class Refusal(Exception):
    """The domain error for a rejected request. Nothing has changed."""

    def __init__(self, reason: Reason, params: Mapping[str, Param]) -> None:
        super().__init__(reason, params)
        self.reason = reason
        self.params: dict[str, str] = {}
        self.terms: dict[str, str] = {}
        """The message key of each parameter that was given as a Term."""
        self.texts: Mapping[str, Mapping[str, str]] = {}
        """The texts of the pack in play, which those keys may belong to."""
        self.retry_seconds = 0.0
        """How long until the same request can succeed, if that is known."""
        self.noting(**params)

    def retry_after(self, seconds: float) -> Self:
        self.retry_seconds = seconds
        return self

    def noting(self, **params: Param) -> Self:
        """Add parameters that only an outer layer knows, such as the move's index."""
        for name, param in params.items():
            if isinstance(param, Term):
                self.terms[name] = param.key
                self.params[name] = param.value
            else:
                self.params[name] = _truncated(str(param))
        return self

    def __str__(self) -> str:
        return f"{self.reason.name} {self.params}"


def _truncated(text: str) -> str:
    """Truncate a parameter, which may quote the caller's input, to fit in a gRPC trailer."""
    if len(text) > MAX_QUOTE_LENGTH:
        text = text[: MAX_QUOTE_LENGTH - 1] + "…"
    return text if text.isascii() else text.encode(errors="replace").decode()


class Reasons:
    """The reasons of one scope, which is a game's id or a part of the service."""

    def __init__(self, scope: str) -> None:
        self._scope = scope
        self._reasons: list[Reason] = []

    def add(self, name: str, kind: Kind) -> Reason:
        reason = Reason(self._scope, name, kind)
        self._reasons.append(reason)
        return reason

    def illegal(self, name: str) -> Reason:
        """Declare a reason for what is well formed but against the rules."""
        return self.add(name, Kind.ILLEGAL)

    def unreadable(self, name: str) -> Reason:
        """Declare a reason for what could not be right in any position."""
        return self.add(name, Kind.UNREADABLE)

    def __iter__(self) -> Iterator[Reason]:
        return iter(self._reasons)
