"""Cross-field validation: refuses a position that no real game could reach."""

from collections import Counter

from rulekeeper.engine.reasons import require
from rulekeeper.games.injawara.ballots import LAST_BALLOT
from rulekeeper.games.injawara.components import SKULL, Challenge, Resource
from rulekeeper.games.injawara.legality import refusal_for
from rulekeeper.games.injawara.moves import Answer
from rulekeeper.games.injawara.position import Position, Stage
from rulekeeper.games.injawara.rules import BOXES_FOR_LOSING

_WITH_THE_STAGE = "must agree with the stage"


def check_position(position: Position) -> None:
    _check_tokens(position)
    _check_ticks(position)
    _check_markers(position)
    _check_attempts(position)
    _check_question(position)
    _check_ballot(position)
    if position.just_solved:
        require(isinstance(position.last_move, Answer), "just_solved", "must follow an answer")


def _check_tokens(position: Position) -> None:
    box, token = position.box, position.next_token
    lost = position.stage is Stage.LOST
    require((token is None) == lost, "next_token", _WITH_THE_STAGE)

    drawn = position.challenges + position.discarded
    most = box.opening_challenges + position.round - 1 + lost
    require(len(drawn) <= most, "challenges", "must be no more than have been drawn by this round")
    if isinstance(token, Challenge):
        drawn += (token,)
    if len(set(drawn)) < len(drawn):
        enough = all(count <= box.copies[each] for each, count in Counter(drawn).items())
        require(enough, "challenges", "must not hold a token that is also elsewhere")


def _check_ticks(position: Position) -> None:
    mdgs, regions = position.ticked_mdgs, position.ticked_regions
    solvable = [c for c in position.box.challenges if c.mdg in mdgs and c.region in regions]
    earned = "must come from solving challenges of the pack"
    require({c.mdg for c in solvable} == mdgs, "ticked_mdgs", earned)
    require({c.region for c in solvable} == regions, "ticked_regions", earned)
    require({c.resource for c in solvable} >= position.unlocked, "unlocked", earned)
    require(mdgs or not position.discarded, "discarded", earned)
    if position.over or position.stage is Stage.ACTION:
        require(position.all_ticked == (position.stage is Stage.WON), "stage", "must fit the ticks")


def _check_markers(position: Position) -> None:
    box, boxes = position.box, position.markers.values()
    lost = position.stage is Stage.LOST
    require((SKULL in boxes) == lost, "markers", "must be on the skull in a lost game alone")
    highest = box.top_box if position.ticked_mdgs else box.starting_box
    if lost:
        highest = max(SKULL, highest - BOXES_FOR_LOSING)
    require(max(boxes) <= highest, "markers", "must be no higher than play could take them")


def _check_attempts(position: Position) -> None:
    stage, attempted, attempts = position.stage, position.attempted, position.free_attempts
    attempting = stage is Stage.QUESTION or stage is Stage.SECOND_CHANCE
    require((attempted is not None) == attempting, "attempted", _WITH_THE_STAGE)
    if attempted:
        attempts += (attempted,)
    else:
        require(bool(attempts) == (stage is Stage.FREE_ATTEMPTS), "free_attempts", _WITH_THE_STAGE)
    for challenge in attempts:
        require(
            position.within_reach(challenge)
            and attempts.count(challenge) <= position.challenges.count(challenge),
            "attempted" if challenge == attempted else "free_attempts",
            "must be on the board, together with the resource that it needs",
        )
    if stage is Stage.SECOND_CHANCE:
        require(Resource.EDUCATION in position.unlocked, "unlocked", _WITH_THE_STAGE)


def _check_question(position: Position) -> None:
    question, attempted, answers = position.question, position.attempted, position.answers
    require(bool(question) == (position.stage is Stage.QUESTION), "question", _WITH_THE_STAGE)
    if not (question and attempted):
        return
    on_topic = position.box.cards[question.id].mdg == attempted.mdg
    require(on_topic, "question.id", "must be on the MDG of the attempted challenge")
    require(question.id not in position.discarded_questions, "question.id", "must not be discarded")
    agrees = answers is None or answers[question.id] == question.option(question.right)
    require(agrees, "question.right", "must agree with the pack")


def _check_ballot(position: Position) -> None:
    ballot = position.ballot
    can_fail = not position.over and ballot._replace(number=1).votes_needed > 1
    last = LAST_BALLOT if can_fail else 1
    require(1 <= ballot.number <= last, "ballot", f"must be from 1 to {last}")
    if not ballot.votes:
        return
    still_open = not (position.over or ballot.settled() or ballot.deadlocked())
    require(still_open, "votes", "must leave the ballot open")
    legal = not any(refusal_for(position, move) for move in {vote.move for vote in ballot.votes})
    require(legal, "votes", "must be for legal moves")
