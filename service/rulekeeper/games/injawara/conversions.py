"""Converts resources and tokens to protobuf, for states, moves, views and packs."""

from functools import lru_cache

from rulekeeper.games.injawara.components import MINUS_ONE, RESOURCES, Challenge, Resource, Token
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb

RESOURCE_NUMBERS: dict[Resource, pb.Resource] = {
    resource: getattr(pb, f"RESOURCE_{resource.name}") for resource in RESOURCES
}
NUMBERED_RESOURCES = {number: resource for resource, number in RESOURCE_NUMBERS.items()}


@lru_cache(maxsize=4096)
def challenge_message(challenge: Challenge) -> pb.Challenge:
    """The result is shared, so copy it into another message and never change it."""
    return pb.Challenge(
        region=challenge.region, mdg=challenge.mdg, resource=RESOURCE_NUMBERS[challenge.resource]
    )


def token_message(token: Token) -> pb.Token:
    if token is MINUS_ONE:
        return pb.Token(minus_one=pb.MinusOne())
    return pb.Token(challenge=challenge_message(token))
