"""Builds the View message: what a frontend needs to draw the game."""

from collections.abc import Collection, Mapping

from rulekeeper.engine.catalogue import Voice
from rulekeeper.games.injawara.ballots import Ballot
from rulekeeper.games.injawara.components import MDGS, Box, Resource
from rulekeeper.games.injawara.conversions import RESOURCE_NUMBERS, challenge_message, token_message
from rulekeeper.games.injawara.legality import refusal_for
from rulekeeper.games.injawara.moves import Solve
from rulekeeper.games.injawara.notation import spell
from rulekeeper.games.injawara.position import Position, Question
from rulekeeper.games.injawara.state.save import DECISION_NUMBERS, STAGE_NUMBERS, vote_messages
from rulekeeper.games.injawara.terms import MDG_TERMS, RESOURCE_TERMS, PackTerms
from rulekeeper.games.injawara.v1 import injawara_pb2 as pb


def view(position: Position, voice: Voice) -> pb.View:
    box, question, token = position.box, position.question, position.next_token
    drawn = len(position.challenges) + len(position.discarded) + (token is not None)
    return pb.View(
        round=position.round,
        stage=STAGE_NUMBERS[position.stage],
        prompt=voice.say(f"injawara.prompt.{position.stage.name.lower()}"),
        regions=_regions(box, position.terms, position.ticked_regions, voice),
        resources=_resources(position.places, position.unlocked, voice),
        track=box.track,
        markers=_markers(box, position.markers, position.ticked_mdgs, voice),
        challenges=_challenges(position),
        next_token=token_message(token) if token and not position.over else None,
        threatened_mdgs=position.threatened(),
        tokens_in_bag=len(box.challenges) + 1 - drawn,
        discarded=map(challenge_message, position.discarded),
        question=_question(position, question, voice) if question else None,
        ballot=None if position.over else _ballot(position.ballot),
        last_move=spell(position.last_move) if position.last_move else "",
        just_solved=challenge_message(position.just_solved) if position.just_solved else None,
    )


def components(box: Box, terms: PackTerms, voice: Voice) -> pb.Components:
    return pb.Components(
        regions=_regions(box, terms, (), voice),
        resources=_resources(box.starting_regions, (), voice),
        track=box.track,
        markers=_markers(box, dict.fromkeys(MDGS, box.starting_box), (), voice),
        challenges=map(challenge_message, box.challenges),
        opening_challenges=box.opening_challenges,
        question_counts=map(len, box.decks.values()),
    )


def _regions(
    box: Box, terms: PackTerms, ticked: Collection[str], voice: Voice
) -> list[pb.RegionView]:
    return [
        pb.RegionView(
            id=region,
            name=voice.say(terms.region(region).key),
            x=x,
            y=y,
            links=links,
            ticked=region in ticked,
        )
        for region, (x, y, links) in box.regions.items()
    ]


def _resources(
    places: Mapping[Resource, str], unlocked: Collection[Resource], voice: Voice
) -> list[pb.ResourceView]:
    return [
        pb.ResourceView(
            resource=RESOURCE_NUMBERS[resource],
            id=resource.value,
            name=voice.say(RESOURCE_TERMS[resource].key),
            power=voice.say(f"injawara.power.{resource}"),
            region=region,
            unlocked=resource in unlocked,
        )
        for resource, region in places.items()
    ]


def _markers(
    box: Box, markers: Mapping[int, int], ticked: Collection[int], voice: Voice
) -> list[pb.MarkerView]:
    return [
        pb.MarkerView(
            mdg=mdg,
            name=voice.say(MDG_TERMS[mdg].key),
            box=place,
            value=box.track[place],
            ticked=mdg in ticked,
        )
        for mdg, place in markers.items()
    ]


def _challenges(position: Position) -> list[pb.ChallengeView]:
    free, attempted = list(position.free_attempts), position.attempted
    views = []
    for challenge in position.challenges:
        move = Solve(challenge)
        shown = pb.ChallengeView(challenge=challenge_message(challenge))
        if (
            not position.over
            and position.within_reach(challenge)
            and not refusal_for(position, move)
        ):
            shown.solve = spell(move)
        # Of tokens that read the same, only as many are marked as the position names.
        if challenge == attempted:
            shown.attempted, attempted = True, None
        elif challenge in free:
            shown.free = True
            free.remove(challenge)
        views.append(shown)
    return views


def _question(position: Position, question: Question, voice: Voice) -> pb.QuestionView:
    terms = position.terms
    return pb.QuestionView(
        mdg=position.box.cards[question.id].mdg,
        text=voice.say(terms.term("question", question.id).key),
        options=[
            pb.OptionView(letter=letter, text=voice.say(terms.option(question.id, number).key))
            for letter, number in zip(question.letters, question.options, strict=True)
        ],
    )


def _ballot(ballot: Ballot) -> pb.BallotView:
    return pb.BallotView(
        decision=DECISION_NUMBERS[ballot.decision],
        number=ballot.number,
        last=ballot.last,
        votes_needed=ballot.votes_needed,
        votes=vote_messages(ballot),
    )
