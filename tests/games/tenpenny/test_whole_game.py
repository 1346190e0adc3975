"""One game on the tiny pack. Every figure is worked out from the rules and tiny.toml."""

from rulekeeper.engine.load_state import open_state
from tests.games.tenpenny.positions import TINY, changed, dealt, discs, giving, lines, player
from tests.support.playing import play, status_of, view_of

# Each row: the seat, its move, and then both seats' money and both seats' VP tokens.
ROUNDS = [
    [  # Price changes: souvenir +2, west -1, scifi 0, undersea -2, fantasy +1, prehistoric 0.
        (1, "property north a", 7, 0, 0, 0),
        (2, "property east a", 10, 10, 0, 0),  # $7, and $3 of income each
        (1, "build west 1,1 2,1 3,1 1,2", 8, 10, 0, 0),  # -(4-1), +1 icon; Thrill 3
        (2, "build undersea 1,3", 8, 10, 0, 0),  # 1-2 is free; Awe 3, and by the icon Thrill 2
        (1, "build souvenir 5,1", 5, 10, 0, 0),  # -(1+2); income 5
        (2, "build scifi 1,1 2,1 3,1", 5, 6, 0, 0),  # -5, +1 icon; Awe 4
        (1, "bank", 7, 6, 0, 0),
        (2, "contract stall 6,4", 7, 6, 0, 0),  # Joy 2, and by the icon 3; income 4
        (1, "bonus thrill back", 7, 6, 0, 0),  # Thrill 2, on top of seat 2; the extra worker
        (2, "bonus awe back", 7, 6, 0, 0),  # Awe 3; the shovel
        (2, "bonus joy back", 7, 9, 0, 0),  # Joy 2; +3
        (2, "advertise rocket", 7, 8, 0, 1),
        (2, "done", 7, 8, 0, 1),
        (1, "advertise mine", 5, 8, 2, 1),
        (1, "done", 5, 8, 2, 1),
        (2, "carousel undersea", 10, 12, 2, 1),  # income 5 and 4
    ],
    [  # Price changes: undersea +2, fantasy -1, prehistoric 0.
        (2, "build prehistoric 3,3", 10, 10, 2, 1),  # -2
        (1, "build fantasy 5,4 6,4", 8, 10, 2, 1),  # -(3-1); Joy 5, and the icon's step is lost
        (2, "clear 6,1 6,2", 8, 10, 2, 1),
        (1, "expand 2 left b 0 3", 5, 10, 2, 1),
        (2, "contract stall 6,1", 5, 10, 2, 1),  # Joy 3; income 5
        (1, "contract stall 0,4", 5, 10, 2, 1),  # the step is lost; income 6
        (1, "bank", 7, 10, 2, 1),  # the extra worker
        (1, "bonus thrill vp", 7, 10, 3, 1),  # the extra worker goes back
        (2, "bonus awe vp", 7, 10, 3, 2),  # the shovel goes to seat 1
        (1, "bonus joy back", 10, 10, 3, 2),  # Joy 4; +3
        (1, "advertise mine", 8, 10, 5, 2),
        (1, "advertise castle", 5, 10, 7, 2),
        (1, "done", 5, 10, 7, 2),
        (2, "advertise rocket", 5, 9, 7, 3),
        (2, "done", 5, 9, 7, 3),
        (1, "carousel west", 11, 14, 7, 3),  # income 6 and 5
    ],
    [
        (1, "bank", 13, 14, 7, 3),
        (2, "contract stall 4,4", 13, 14, 7, 3),  # Joy 4, on top of seat 1; income 6
        (1, "clear", 13, 14, 7, 3),
        (2, "bank", 13, 16, 7, 3),
        (1, "clear 5,3", 13, 16, 7, 3),
        (2, "bank", 13, 18, 7, 3),
        (1, "bonus thrill vp", 13, 18, 8, 3),
        (2, "bonus awe back", 13, 18, 8, 3),  # Awe 2; the shovel
        (2, "bonus joy vp", 13, 18, 8, 4),
        (2, "done", 13, 18, 8, 4),
        (1, "advertise castle", 10, 18, 10, 4),
        (1, "done", 10, 18, 10, 4),
        (2, "carousel souvenir", 16, 24, 10, 4),  # income 6 and 6
    ],
    [
        (2, "bank", 16, 26, 10, 4),
        (1, "contract stall 3,3", 16, 26, 10, 4),  # Joy 5; income 7
        (2, "bank", 16, 28, 10, 4),
        (1, "bank", 18, 28, 10, 4),
        (2, "clear", 18, 28, 10, 4),
        (1, "bank", 20, 28, 10, 4),
        (1, "bonus thrill back", 20, 28, 10, 4),  # Thrill 1, behind seat 2; the extra worker
        (2, "bonus awe vp", 20, 28, 10, 5),  # the shovel goes to seat 1
        (1, "bonus joy vp", 20, 28, 11, 5),
        (1, "advertise mine", 18, 28, 13, 5),
        (1, "done", 18, 28, 13, 5),
        (2, "advertise rocket", 18, 27, 13, 6),
        (2, "done", 18, 27, 13, 6),
        (1, "carousel fantasy", 25, 33, 13, 6),  # income 7 and 6
    ],
    [
        (1, "bank", 27, 33, 13, 6),
        (2, "contract stall 2,4", 27, 33, 13, 6),  # Joy 5, on top of seat 1
        (1, "bank", 29, 33, 13, 6),
        (2, "bank", 29, 35, 13, 6),
        (1, "bank", 31, 35, 13, 6),
        (2, "bank", 31, 37, 13, 6),
        (1, "bank", 33, 37, 13, 6),  # the extra worker
        (2, "bonus thrill vp", 33, 37, 13, 7),
        (2, "bonus awe vp", 33, 37, 13, 8),
        (2, "bonus joy back", 33, 40, 13, 8),  # Joy 4, which is still a sun space; +3
        (1, "advertise castle", 30, 40, 15, 8),
        (1, "advertise mine", 28, 40, 17, 8),
        (1, "done", 28, 40, 17, 8),
        (2, "advertise rocket", 28, 39, 17, 9),
        (2, "done", 28, 39, 17, 9),
    ],
]


def test_a_whole_game_adds_up():
    match = changed(dealt(), piles={1: ("field",), 2: ("yard",)})
    match = giving(match, 1, goals=("cowboy", "paver", "squire"))
    match = giving(match, 2, goals=("clown", "logger", "miser"))
    match = play(play(match, "keep logger miser", seat=2), "keep cowboy paver", seat=1)

    for number, moves in enumerate(ROUNDS, 1):
        assert view_of(match).round == number
        for seat, move, *expected in moves:
            match = open_state(TINY, play(match, move, seat=seat).state())
            one, two = view_of(match).players
            assert [one.money, two.money, one.vp_tokens, two.vp_tokens] == expected, (number, move)

    assert player(match, 1).park.rows == ["  ###.#^", "  #....^", "..T.o...", ".o....##"]
    assert player(match, 2).park.rows == ["###..o", "......", "#.#.^.", ".o.o.o"]
    assert [discs(match, track) for track in ("thrill", "awe", "joy")] == [
        [(2, 2), (1, 1)],
        [(2, 2), (1, 1)],
        [(1, 5), (2, 4)],
    ]
    assert lines(match, 1) == {
        "vp_tokens": 17,
        "attractions": 3 + 1 + 2,
        "sun_spaces": 5,
        "attraction_bonus": 0,
        "goals": 3,  # Cowboy. Paver needs 12 cells, and the park has 9.
    }
    assert lines(match, 2) == {
        "vp_tokens": 9,
        "attractions": 1 + 4 + 2,
        "sun_spaces": 5,
        "attraction_bonus": 0,
        "goals": 6,  # Logger, with one tree, and Miser, with $39 against $28.
    }
    status = status_of(match)
    assert ([score.total for score in status.scores], status.winners) == ([31, 27], [1])
