"""Reshuffles what a seat cannot know. Sorting first keeps the old order from leaking."""

from itertools import chain, islice

from rulekeeper.engine.randomness import Random
from rulekeeper.games.tenpenny.position import Player, Position


def redeal(position: Position, seat: int, random: Random) -> Position:
    buried = chain.from_iterable(boards[1:] for boards in position.piles.values())
    boards = iter(random.shuffled(sorted(buried)))
    return position._replace(
        players=_with_other_goals(position, seat, random),
        decks={
            deck: (*cards[:1], *random.shuffled(sorted(cards[1:])))
            for deck, cards in position.decks.items()
        },
        piles={
            pile: (*old[:1], *islice(boards, len(old[1:]))) for pile, old in position.piles.items()
        },
        concession_stack=tuple(random.shuffled(sorted(position.concession_stack))),
    )


def _with_other_goals(position: Position, viewer: int, random: Random) -> tuple[Player, ...]:
    known: set[str] = set()
    for seat, player in enumerate(position.players, 1):
        if seat == viewer:
            known.add(player.discarded_goal)
        if seat == viewer or position.over:
            known.update(player.goals)
    unknown = iter(random.shuffled(goal for goal in position.box.goals if goal not in known))

    def dealt_again(player: Player) -> Player:
        goals = player.goals if position.over else sorted(islice(unknown, len(player.goals)))
        discarded = player.discarded_goal and next(unknown)
        return player._replace(goals=tuple(goals), discarded_goal=discarded)

    return tuple(
        player if seat == viewer else dealt_again(player)
        for seat, player in enumerate(position.players, 1)
    )
