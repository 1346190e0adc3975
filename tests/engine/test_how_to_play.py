"""The rules for people, through GetGame and the terminal."""

import subprocess

import pytest

from rulekeeper.api.servicers.describe_game import guide_to
from rulekeeper.engine.drawing.text_layout import columns
from rulekeeper.engine.how_to_play import STANDARD_TOPICS
from rulekeeper.engine.registry import Registry
from tests.engine.sealed_bids.game import SealedBids
from tests.support.playing import installed
from tests.support.replicas import RULEKEEPER, environment

GAMES = [game.id for game in installed().games]


def guide(game, language="en", registry=None):
    registry = registry or installed()
    return guide_to(registry, registry.game(game), "", registry.catalogue.voice(language))


@pytest.mark.parametrize("game", GAMES)
def test_a_bundled_game_has_each_standard_topic_in_order_and_in_japanese(game):
    english, japanese = guide(game).how_to_play, guide(game, "ja").how_to_play
    assert tuple(each.topic for each in english if each.topic in STANDARD_TOPICS) == STANDARD_TOPICS
    for one, other in zip(english, japanese, strict=True):
        assert one.title[0].isupper()
        assert not other.title.isascii()
        paragraphs = zip(one.text.split("\n"), other.text.split("\n"), strict=True)
        assert all(first and second.endswith("。") for first, second in paragraphs)


@pytest.mark.parametrize("game", GAMES)
def test_every_choice_of_a_bundled_game_has_a_name_in_each_language(game):
    for option, japanese in zip(guide(game).options, guide(game, "ja").options, strict=True):
        for choice in option.choices:
            assert choice != option.choice_names[choice] != japanese.choice_names[choice]


def test_a_topic_can_have_a_title_of_its_own():
    titles = [section.title for section in guide("injawara").how_to_play]
    assert titles == ["The aim", "A round", "Powers", "The end", "Scoring", "Symbols"]


def test_a_game_need_not_explain_itself():
    assert not guide("bids", registry=Registry([SealedBids()])).how_to_play


def run(*arguments, **options):
    variables = environment() | {"COLUMNS": "40", "LANGUAGE": "en"}
    command = [RULEKEEPER, *arguments]
    return subprocess.run(command, env=variables, capture_output=True, text=True, **options)


def test_the_terminal_shows_the_rules_and_the_options_within_its_width():
    output = run("rules", "injawara", "--language", "ja").stdout
    assert "unanimous: 全員一致(既定)" in output
    assert max(map(columns, output.splitlines())) <= 40
    assert "There is no game called" in run("rules", "chess").stderr


def test_the_rules_can_be_read_during_a_game(tmp_path):
    assert "You can never pass." in " ".join(
        run("play", "lits", input="rules\n", cwd=tmp_path).stdout.split()
    )
