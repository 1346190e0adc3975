"""The bundled pack, and the faults that a Tenpenny pack can have."""

from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rulekeeper.cli.pack import app
from rulekeeper.engine.grid import cells_marked, orientations
from rulekeeper.engine.packs.faults import PackError
from rulekeeper.engine.registry import Registry
from tests.games.tenpenny.positions import HERE, TINY, sensible_game
from tests.support.playing import installed, status_of

TEXT = (HERE / "tiny.toml").read_text("utf-8")
GAME = installed().game("tenpenny")
BUNDLED = installed().pack(GAME)


def components(language):
    return GAME.components(BUNDLED, installed().catalogue.voice(language))


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(content):
        Path("p.toml").write_bytes(content)
        result = CliRunner().invoke(app, ["check", "p.toml"])
        return result.exit_code, result.output.splitlines()

    return check


def test_the_bundled_pack_never_changes():
    assert (BUNDLED.id, BUNDLED.digest) == ("fairground", "2a6f8b5a8c2800a192c1ce869c2c5140")


def test_the_bundled_pack_has_the_boxs_counts():
    box = components("en")
    assert list(Counter(card.deck for card in box.attractions).values()) == [5, 6, 6, 6, 6, 6]
    assert len({orientations(cells_marked(card.shape))[0] for card in box.attractions}) == 35
    assert sum(tile.count for tile in box.concessions) == 40
    assert len({goal.description for goal in box.goals}) == 14
    assert (len(box.properties), len(box.expansions)) == (4, 12)
    assert len({tuple(board.face_a) for board in box.properties}) == 1
    for board in box.properties:
        assert all(9 <= "".join(face).count("^") <= 11 for face in (board.face_a, board.face_b))


def test_every_bundled_component_has_its_own_name_in_english_and_japanese():
    for language in ("en", "ja"):
        box = components(language)
        named = [*box.attractions, *box.concessions, *box.goals, *box.properties, *box.expansions]
        assert len({part.name for part in named}) == len(named)
        assert all(part.name.isascii() == (language == "en") for part in named)


def test_sensible_players_reach_a_good_score():
    for players in (2, 3, 4):
        *_, end = sensible_game(players, seed=0)
        assert 30 <= max(score.total for score in status_of(end).scores) <= 55


def test_a_pack_saved_on_windows_is_the_same_pack(check):
    digest = TINY.pack(GAME, "tiny").digest
    for saved in (TEXT.encode(), TEXT.replace("\n", "  \r\n").encode("utf-8-sig")):
        assert check(saved) == (0, [f"The tenpenny pack “tiny” is sound. Its digest is {digest}."])


def test_a_drawing_may_be_indented_spaced_and_padded(check):
    loose = TEXT.replace("T...^.\n", "    t . . . ^ .\n").replace(
        '"###\\n#.."', '".###\\n.#..\\n...."'
    )
    assert loose != TEXT
    assert check(loose.encode()) == check(TEXT.encode())


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("count = 40", "count = 39", "23: concessions: has 39, and needs at least 40"),
        ('  { id = "clown"', "#", "25: goals: has 11, and needs at least 12"),
        ('  { id = "east"', "#", "40: properties: has 3, and needs at least 4"),
        ('  { id = "yard"', "#", "47: expansions: has 1, and needs at least 2"),
        ('deck = "scifi"', 'deck = "west"', "14: attractions: has no card in the deck “scifi”"),
        ('id = "stall"', 'id = "egg"', "23: concessions[1].id: “egg” is already in use"),
        ('shape = "###",', 'shape = "#.#",', "17: attractions[3].shape: must be one piece"),
        ('shape = "###",', 'shape = "#x",', "17: attractions[3].shape: has “X” in row 1"),
        (
            '"###\\n#.."',
            '"###\\n#"',
            "16: attractions[2].shape: has 3 cells in row 1 but 1 in row 2",
        ),
        (
            '"###\\n#.."',
            '"#####' + "\\n#...." * 4 + '"',
            "16: attractions[2].shape: cannot lie within",
        ),
        (
            '"###\\n#.."',
            '"' + "######\\n" * 4 + '"',
            "16: attractions[2].shape: may have at most 18",
        ),
        ("cost = 5", "cost = -5", "17: attractions[3].cost: must be at least 0"),
        ("[2, -1, 0, -2, 1, 0]", "[2, -1]", "5: carousel: must be six price changes"),
        ("at_most = 1", "at_most = 1, most = true", "31: goals[6]: needs exactly one of"),
        ('track = "joy", ', "", "36: goals[11]: needs a track"),
        ('"cells"', '"size"', "33: goals[8].measure: must be one of: attractions,"),
        ('face_b = "..\\n.."', 'face_b = ".."', "49: expansions[2].face_b: must be the same size"),
        ("awe = { length = 5", "awe = { length = 2", "54: tracks.awe: must have fewer sun_spaces"),
    ],
)
def test_a_fault_is_reported_once_with_its_place(check, old, new, fault):
    assert TEXT.count(old) == 1
    code, [reported, count] = check(TEXT.replace(old, new).encode())
    assert (code, count) == (1, "1 fault.")
    assert reported.startswith(f"p.toml:{fault}")


def test_faults_of_every_kind_are_reported_together(check):
    broken = TEXT.replace("count = 40", "count = 4").replace("cost = 5", 'cost = "5"')
    code, lines = check(broken.replace("carousel", "carrousel").encode())
    assert (code, lines[-1]) == (1, "4 faults.")


def test_a_server_will_not_take_a_pack_that_poses_as_the_bundled_one(tmp_path):
    (tmp_path / "mine.toml").write_text(TEXT.replace('"tiny"', '"fairground"'))
    with pytest.raises(PackError, match=r"mine\.toml:3: id: “fairground” is the id of a different"):
        Registry.installed(tmp_path)
