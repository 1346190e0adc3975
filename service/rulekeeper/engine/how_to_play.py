"""A game's rules and options in words, for the people who play it."""

from typing import Any, NamedTuple

from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import Game, Option
from rulekeeper.engine.registry import PACK_OPTION, Registry

STANDARD_TOPICS = ("aim", "turn", "end", "scoring", "symbols")
"""These have a title already. A game gives one to any other topic."""


class Section(NamedTuple):
    topic: str
    title: str
    paragraphs: list[str]


def how_to_play(registry: Registry, game: Game[Any, Any], voice: Voice) -> list[Section]:
    """Each topic under `how_to_play` in the game's messages, as one text or a table of them."""
    prefix = f"{game.id}.how_to_play."
    keys_by_topic: dict[str, list[str]] = {}
    for key in registry.catalogue.texts:
        if key.startswith(prefix):
            keys_by_topic.setdefault(key.removeprefix(prefix).partition(".")[0], []).append(key)

    sections = []
    for topic, keys in keys_by_topic.items():
        own_title = f"{prefix}{topic}.title"
        title = own_title if own_title in keys else f"engine.how_to_play.{topic}"
        paragraphs = [voice.say(key) for key in keys if key != own_title]
        sections.append(Section(topic, voice.say_or(title, topic), paragraphs))
    return sections


def describe_option(game: Game[Any, Any], option: Option, voice: Voice) -> str:
    scope = "engine" if option.name == PACK_OPTION else game.id
    return voice.say(f"{scope}.option.{option.name}")


def choice_names(
    registry: Registry, game: Game[Any, Any], option: Option, voice: Voice
) -> dict[str, str]:
    """A name for each choice. One that has no message, such as a number, is its own name."""
    if option.name == PACK_OPTION and game.pack_format:
        packs = registry.packs(game)
        return {pack.id: voice.knowing(pack.texts).say(pack.key("title")) for pack in packs}
    prefix = f"{game.id}.choice.{option.name}"
    return {choice: voice.say_or(f"{prefix}.{choice}", choice) for choice in option.choices}
