"""Terms: components as the translatable parameters of events and refusals."""

from typing import NamedTuple, TypedDict

from rulekeeper.engine.refusals import Term
from rulekeeper.games.injawara.components import MDGS, RESOURCES, Challenge

MDG_TERMS = {mdg: Term(str(mdg), f"injawara.mdg.{mdg}") for mdg in MDGS}
RESOURCE_TERMS = {each: Term(each.value, f"injawara.resource.{each}") for each in RESOURCES}


class ChallengeTerms(TypedDict):
    region: Term
    mdg: Term
    resource: Term


class PackTerms(NamedTuple):
    """Builds a pack's Terms from its key prefix. Holding the pack would expose the answers."""

    prefix: str

    def term(self, kind: str, component_id: str) -> Term:
        return Term(component_id, f"{self.prefix}{kind}.{component_id}")

    def region(self, region: str) -> Term:
        return self.term("region", region)

    def option(self, question: str, number: int) -> Term:
        return self.term("option", f"{question}.{number}")

    def challenge(self, challenge: Challenge) -> ChallengeTerms:
        return {
            "region": self.region(challenge.region),
            "mdg": MDG_TERMS[challenge.mdg],
            "resource": RESOURCE_TERMS[challenge.resource],
        }
