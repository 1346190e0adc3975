"""Skill ratings, by openskill's Plackett-Luce model (Weng and Lin, 2011)."""

from openskill.models import PlackettLuce

from rulekeeper.storage.v1.reputation_pb2 import RatedResult, RatingRecord, Skill
from rulekeeper.v1.reputation_pb2 import Rating

_MODEL = PlackettLuce()
_DEVIATIONS_OF_CAUTION = 3


def skill_in(record: RatingRecord) -> Skill:
    return record.skill if record.games else Skill(mu=_MODEL.mu, sigma=_MODEL.sigma)


def cautious_estimate(record: RatingRecord) -> float:
    skill = skill_in(record)
    return skill.mu - _DEVIATIONS_OF_CAUTION * skill.sigma


def after_game(record: RatingRecord, result: RatedResult, seat: int) -> RatingRecord:
    """The player starts from their rating now, so two games that end together both count."""
    skills = list(result.skills)
    skills[seat - 1] = skill_in(record)
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    [new] = _MODEL.rate(teams, ranks=list(map(float, result.ranks)))[seat - 1]
    return RatingRecord(
        skill=Skill(mu=new.mu, sigma=new.sigma),
        games=record.games + 1,
        wins=record.wins + (seat in result.winners),
    )


def rating_of(player_id: str, record: RatingRecord) -> Rating:
    skill = skill_in(record)
    return Rating(
        player_id=player_id,
        rating=cautious_estimate(record),
        games=record.games,
        wins=record.wins,
        skill=skill.mu,
        uncertainty=skill.sigma,
    )
