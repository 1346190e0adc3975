"""Checks that every message key that a game uses has a text in each of the game's languages."""

from collections.abc import Collection, Sequence
from typing import Any

from rulekeeper.conformance.assertions import expect, expect_same
from rulekeeper.engine.catalogue import PLACEHOLDER
from rulekeeper.engine.game import Game
from rulekeeper.engine.how_to_play import STANDARD_TOPICS, how_to_play
from rulekeeper.engine.languages import SOURCE_LANGUAGE
from rulekeeper.engine.match import Match
from rulekeeper.engine.notation import words_of
from rulekeeper.engine.reasons import REASONS as SHARED_REASONS
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.v1.game_pb2 import Event


def check_catalogue(registry: Registry, game: Game[Any, Any]) -> None:
    texts = {k: v for k, v in registry.catalogue.texts.items() if k.startswith(f"{game.id}.")}
    needed = [
        *(f"{game.id}.{name}" for name in ("name", "description", "notation")),
        *(f"{game.id}.option.{option.name}" for option in game.options),
        *(reason.key for reason in game.reasons),
    ]
    for key in needed:
        expect(key in texts, f"there is no message {key}")

    for section in how_to_play(registry, game, registry.catalogue.voice()):
        title = f"{game.id}.how_to_play.{section.topic}.title"
        expect(section.topic in STANDARD_TOPICS or title in texts, f"there is no message {title}")

    languages = {SOURCE_LANGUAGE, *(language for text in texts.values() for language in text)}
    for key, versions in texts.items():
        expect_same(languages, set(versions), f"{key} is missing from a language")
        placeholders = {frozenset(PLACEHOLDER.findall(text)) for text in versions.values()}
        expect(len(placeholders) == 1, f"the placeholders of {key} differ between languages")

    for example in game.notation.examples:
        spelled = game.notation.spell(game.notation.parse(words_of(example)))
        expect_same(example, spelled, "an example is not in its canonical spelling")


def check_events(registry: Registry, match: Match, events: Sequence[Event]) -> None:
    for event in events:
        expect(set(event.visible_to) <= set(match.seats), f"{event.key} is visible to no real seat")
        check_message(registry, match, event.key, event.params)
        for term in event.terms.values():
            check_message(registry, match, term.key, {})


def check_refusal(registry: Registry, match: Match, refusal: Refusal) -> None:
    declared = refusal.reason in (*match.game.reasons, *SHARED_REASONS)
    expect(declared, f"{refusal.reason.name} is not among the game's reasons")
    check_message(registry, match, refusal.reason.key, refusal.params)
    for key in refusal.terms.values():
        check_message(registry, match, key, {})


def check_message(registry: Registry, match: Match, key: str, params: Collection[str]) -> None:
    if key in match.texts:
        return
    expect(key in registry.catalogue.texts, f"there is no message {key}")
    for template in registry.catalogue.texts[key].values():
        unfilled = set(PLACEHOLDER.findall(template)) - set(params)
        expect(not unfilled, f"{key} is given no value for {sorted(unfilled)}")
