"""Writes a position as a State message."""

from rulekeeper.games.injawara.ballots import Ballot, Decision
from rulekeeper.games.injawara.conversions import RESOURCE_NUMBERS, challenge_message, token_message
from rulekeeper.games.injawara.notation import spell
from rulekeeper.games.injawara.position import Position, Stage
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb

DECISION_NUMBERS: dict[Decision, pb.Decision] = {
    each: getattr(pb, f"DECISION_{each.name}") for each in Decision
}
STAGE_NUMBERS: dict[Stage, pb.Stage] = {each: getattr(pb, f"STAGE_{each.name}") for each in Stage}


def save(position: Position) -> pb.State:
    question, token = position.question, position.next_token
    return pb.State(
        decision=DECISION_NUMBERS[position.ballot.decision],
        stage=STAGE_NUMBERS[position.stage],
        ballot=position.ballot.number,
        votes=vote_messages(position.ballot),
        markers=position.markers.values(),
        ticked_mdgs=sorted(position.ticked_mdgs),
        ticked_regions=sorted(position.ticked_regions),
        resource_regions=position.places.values(),
        unlocked=sorted(RESOURCE_NUMBERS[resource] for resource in position.unlocked),
        challenges=map(challenge_message, position.challenges),
        discarded=map(challenge_message, position.discarded),
        next_token=token_message(token) if token else None,
        free_attempts=map(challenge_message, position.free_attempts),
        attempted=challenge_message(position.attempted) if position.attempted else None,
        question=pb.OpenQuestion(**question._asdict()) if question else None,
        discarded_questions=position.discarded_questions,
        imagined=position.answers is None,
        last_move=spell(position.last_move) if position.last_move else "",
        just_solved=challenge_message(position.just_solved) if position.just_solved else None,
        round=position.round,
    )


def vote_messages(ballot: Ballot) -> list[pb.Vote]:
    return [pb.Vote(seat=seat, notation=spell(move)) for seat, move in ballot.votes]
