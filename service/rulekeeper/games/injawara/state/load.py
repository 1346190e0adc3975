"""Reads and validates a State message, which may hold anything."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import TypeVar

from rulekeeper.engine.notation import MAX_NOTATION_LENGTH
from rulekeeper.engine.reasons import IMPOSSIBLE_STATE, require
from rulekeeper.engine.refusals import Refusal
from rulekeeper.games.injawara.ballots import Ballot, Vote
from rulekeeper.games.injawara.components import (
    MDGS,
    MINUS_ONE,
    RESOURCES,
    Box,
    Challenge,
    Components,
    Token,
)
from rulekeeper.games.injawara.conversions import NUMBERED_RESOURCES
from rulekeeper.games.injawara.moves import Move
from rulekeeper.games.injawara.notation import parse, spell
from rulekeeper.games.injawara.position import Position, Question
from rulekeeper.games.injawara.state.consistency import check_position
from rulekeeper.games.injawara.state.save import DECISION_NUMBERS, STAGE_NUMBERS
from rulekeeper.games.injawara.terms import PackTerms
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb

T = TypeVar("T")
OwnerT = TypeVar("OwnerT")

_DECISIONS = {number: decision for decision, number in DECISION_NUMBERS.items()}
_STAGES = {number: stage for stage, number in STAGE_NUMBERS.items()}
_MAX_ROUNDS = 1 << 30  # far beyond any game, and far enough from overflowing the field


def load(state: pb.State, components: Components, terms: PackTerms, players: int) -> Position:
    """Read each field, never past the length it could really have. Then check that they agree."""
    box = components.box
    # `round` is encoded last and is never 0, so this also catches a state that was cut short.
    require(1 <= state.round <= _MAX_ROUNDS, "round", "must be 1 or more")
    require(state.stage in _STAGES, "stage", "must be a stage of the game")
    unlocked = _members(state.unlocked, NUMBERED_RESOURCES.keys(), "unlocked")
    _members(state.discarded_questions, box.cards.keys(), "discarded_questions")

    attempted = state.attempted if state.HasField("attempted") else None
    solved = state.just_solved if state.HasField("just_solved") else None
    position = Position(
        box=box,
        terms=terms,
        answers=None if state.imagined else components.answers,
        ballot=_ballot(state, players),
        markers=_one_each(MDGS, state.markers, range(len(box.track)), "markers"),
        places=_one_each(RESOURCES, state.resource_regions, box.regions, "resource_regions"),
        challenges=_challenges(state.challenges, box, "challenges"),
        next_token=_token(state.next_token, box),
        stage=_STAGES[state.stage],
        round=state.round,
        ticked_mdgs=_members(state.ticked_mdgs, MDGS, "ticked_mdgs"),
        ticked_regions=_members(state.ticked_regions, box.regions, "ticked_regions"),
        unlocked=frozenset(NUMBERED_RESOURCES[number] for number in unlocked),
        discarded=_challenges(state.discarded, box, "discarded"),
        free_attempts=_challenges(state.free_attempts, box, "free_attempts"),
        attempted=None if attempted is None else _challenge(attempted, box, "attempted"),
        question=_question(state.question, box) if state.HasField("question") else None,
        discarded_questions=tuple(state.discarded_questions),
        last_move=_move(state.last_move, "last_move") if state.last_move else None,
        just_solved=None if solved is None else _challenge(solved, box, "just_solved"),
    )
    check_position(position)
    return position


def _members(values: Sequence[T], known: Collection[T], field: str) -> frozenset[T]:
    require(len(values) <= len(known), field, "has too many entries")
    members = frozenset(values)
    sound = len(members) == len(values) and all(member in known for member in members)
    require(sound, field, "must name only what the game has, and each once")
    return members


def _one_each(
    owners: Sequence[OwnerT], values: Sequence[T], known: Collection[T], field: str
) -> dict[OwnerT, T]:
    require(len(values) == len(owners), field, f"must have {len(owners)} entries")
    paired = dict(zip(owners, values, strict=True))
    require(all(value in known for value in paired.values()), field, "must be on the board")
    return paired


def _challenge(message: pb.Challenge, box: Box, field: str) -> Challenge:
    if resource := NUMBERED_RESOURCES.get(message.resource):
        challenge = Challenge(message.region, message.mdg, resource)
        if challenge in box.copies:
            return challenge
    raise IMPOSSIBLE_STATE(field=field, detail="must hold only tokens of the pack")


def _challenges(messages: Sequence[pb.Challenge], box: Box, field: str) -> tuple[Challenge, ...]:
    require(len(messages) <= len(box.challenges), field, "has too many entries")
    return tuple([_challenge(message, box, field) for message in messages])


def _token(message: pb.Token, box: Box) -> Token | None:
    if message.HasField("challenge"):
        return _challenge(message.challenge, box, "next_token")
    return MINUS_ONE if message.HasField("minus_one") else None


def _question(message: pb.OpenQuestion, box: Box) -> Question:
    require(message.id in box.cards, "question.id", "must be a question of the pack")
    numbers = range(1, box.cards[message.id].option_count + 1)
    shuffled = len(message.options) == len(numbers) and set(message.options) == set(numbers)
    require(shuffled, "question.options", "must list each of the question's options once")
    question = Question(message.id, tuple(message.options), message.right)
    require(question.right in question.letters, "question.right", "must be an option's letter")
    return question


def _ballot(state: pb.State, players: int) -> Ballot:
    require(state.decision in _DECISIONS, "decision", "must be a way to decide")
    require(len(state.votes) < players, "votes", "must leave a seat to vote")
    cast = [(vote.seat, vote.notation) for vote in state.votes]
    _members([seat for seat, _ in cast], range(1, players + 1), "votes")
    moves = {notation: _move(notation, "votes") for notation in {notation for _, notation in cast}}
    votes = tuple([Vote(seat, moves[notation]) for seat, notation in cast])
    return Ballot(_DECISIONS[state.decision], players, state.ballot, votes)


def _move(notation: str, field: str) -> Move:
    with suppress(Refusal):
        if (
            len(notation) <= MAX_NOTATION_LENGTH
            and spell(move := parse(notation.split())) == notation
        ):
            return move
    raise IMPOSSIBLE_STATE(field=field, detail="must hold moves in their canonical spelling")
