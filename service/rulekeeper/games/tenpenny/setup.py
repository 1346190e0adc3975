"""Set-up: the shuffles, the goal draft and the choice of property boards."""

from collections import Counter
from itertools import combinations

from rulekeeper.engine.packs.pack import Pack
from rulekeeper.engine.turn import Turn
from rulekeeper.games.tenpenny import reasons, rounds, supply
from rulekeeper.games.tenpenny.components import DECKS, FACES, TRACKS, Box
from rulekeeper.games.tenpenny.moves import Keep, PickProperty
from rulekeeper.games.tenpenny.park import Park
from rulekeeper.games.tenpenny.position import GOALS_DEALT, PILES, Player, Position
from rulekeeper.games.tenpenny.tracks import FIRST_SPACE, Discs
from rulekeeper.games.tenpenny.v1.state_pb2 import PHASE_PROPERTY

STARTING_MONEY = 7


def set_up(pack: Pack[Box], players: int, first_seat: int, turn: Turn) -> Position:
    box, shuffled = pack.components, turn.random.shuffled
    decks = {deck: tuple(shuffled(cards)) for deck, cards in box.decks.items()}
    boards = shuffled(box.expansions)
    concessions = shuffled(Counter(box.concession_counts).elements())
    goals = shuffled(box.goals)
    hands = [sorted(goals[index::players][:GOALS_DEALT]) for index in range(players)]
    position = Position(
        pack,
        players=tuple(Player(tuple(hand)) for hand in hands),
        tracks=dict.fromkeys(TRACKS, Discs()),
        decks=decks,
        piles={pile: tuple(boards[pile - 1 :: len(PILES)]) for pile in PILES},
        concession_stack=tuple(concessions),
        shovel=first_seat,
    )

    for deck in DECKS:
        supply.show_top_card(position, deck, turn)
    for pile in PILES:
        supply.show_top_board(position, pile, turn)
    position = supply.show_concessions(position, turn)
    turn.tell("shovel_taken", seat=first_seat)
    for seat, hand in enumerate(hands, 1):
        first, second, third = (pack.term("goal", goal) for goal in hand)
        turn.tell(
            "goals_dealt", seat=seat, visible_to=[seat], first=first, second=second, third=third
        )
    return position


def goal_choices(position: Position, seat: int) -> list[Keep]:
    return [Keep(pair) for pair in combinations(position.player(seat).goals, 2)]


def keep_goals(position: Position, seat: int, move: Keep, turn: Turn) -> Position:
    hand = position.player(seat).goals
    for goal in move.goals:
        if goal not in hand:
            raise reasons.GOAL_NOT_IN_HAND(goal=goal)
    [discarded] = [goal for goal in hand if goal not in move.goals]

    turn.conceal()
    turn.tell("goals_chosen", seat=seat)
    first, second = (position.pack.term("goal", goal) for goal in move.goals)
    turn.tell("goals_kept", seat=seat, visible_to=[seat], first=first, second=second)
    position = position.with_player(seat, goals=move.goals, discarded_goal=discarded)
    return position if position.to_move else position._replace(phase=PHASE_PROPERTY)


def free_properties(position: Position) -> list[str]:
    taken = [player.park.plots[0].board for player in position.players if player.park.plots]
    return [board for board in position.box.properties if board not in taken]


def property_choices(position: Position, seat: int) -> list[PickProperty]:
    return [
        PickProperty(board, layout.face)
        for board in free_properties(position)
        for layout in position.box.properties[board].distinct_layouts
    ]


def pick_property(position: Position, seat: int, move: PickProperty, turn: Turn) -> Position:
    free = free_properties(position)
    if move.board not in free:
        raise reasons.PROPERTY_NOT_FREE(board=move.board, free=", ".join(free))
    layout = position.box.properties[move.board].layouts[move.face, 0]
    turn.record_as(PickProperty(move.board, layout.face))

    position = position.with_player(seat, park=Park.on(move.board, layout), money=STARTING_MONEY)
    for track in TRACKS:
        position = position.with_disc(track, seat, FIRST_SPACE)
    turn.tell(
        "property_picked",
        seat=seat,
        board=position.pack.term("property", move.board),
        face=FACES[layout.face],
        money=STARTING_MONEY,
    )
    return position if position.to_move else rounds.begin_round(position, turn)
