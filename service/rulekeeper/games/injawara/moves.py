"""The kinds of move."""

from dataclasses import dataclass
from typing import ClassVar

from rulekeeper.games.injawara.components import Challenge, Resource


@dataclass(frozen=True, slots=True)
class Solve:
    challenge: Challenge


@dataclass(frozen=True, slots=True)
class Travel:
    """Moves a resource along a link."""

    resource: Resource
    region: str


@dataclass(frozen=True, slots=True)
class Exchange:
    """Swaps two resources, which are in the order of `RESOURCES`."""

    power: ClassVar = Resource.ECONOMIC
    first: Resource
    second: Resource


@dataclass(frozen=True, slots=True)
class Dispatch:
    """Moves a resource to any other region."""

    power: ClassVar = Resource.PROFESSIONALS
    resource: Resource
    region: str


@dataclass(frozen=True, slots=True)
class Boost:
    """Raises a marker, through Materials or Politics."""

    power: Resource
    mdg: int


@dataclass(frozen=True, slots=True)
class Dismiss:
    """Discards a challenge unsolved."""

    power: ClassVar = Resource.JUSTICE
    challenge: Challenge


@dataclass(frozen=True, slots=True)
class Retry:
    """Takes a second question after a wrong answer."""

    power: ClassVar = Resource.EDUCATION


@dataclass(frozen=True, slots=True)
class Decline:
    """Turns the second question down."""


@dataclass(frozen=True, slots=True)
class Answer:
    letter: str


@dataclass(frozen=True, slots=True)
class Stop:
    """Gives up the free attempts that are left."""


Power = Exchange | Dispatch | Boost | Dismiss | Retry
Move = Solve | Travel | Power | Decline | Answer | Stop

BOOSTED_MDGS = {Resource.MATERIALS: (1, 2, 6, 7), Resource.POLITICS: (3, 4, 5, 8)}
