"""Describes a game to a frontend."""

from typing import Any

from rulekeeper.bots import BOT_NAMES
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.game import Game
from rulekeeper.engine.how_to_play import choice_names, describe_option, how_to_play
from rulekeeper.engine.payloads import wrap
from rulekeeper.engine.registry import Registry
from rulekeeper.v1 import rules_pb2


def summary_of(game: Game[Any, Any], voice: Voice) -> rules_pb2.GameSummary:
    return rules_pb2.GameSummary(
        id=game.id,
        name=voice.say(f"{game.id}.name"),
        description=voice.say(f"{game.id}.description"),
        min_players=game.players[0],
        max_players=game.players[-1],
        cooperative=game.cooperative,
    )


def guide_to(
    registry: Registry, game: Game[Any, Any], pack_id: str, voice: Voice
) -> rules_pb2.GetGameResponse:
    guide = rules_pb2.GetGameResponse(
        game=summary_of(game, voice),
        notation=rules_pb2.Notation(
            description=voice.say(f"{game.id}.notation"), examples=game.notation.examples
        ),
        state_type=game.state_type.DESCRIPTOR.full_name,
        move_type=game.move_type.DESCRIPTOR.full_name,
        view_type=game.view_type.DESCRIPTOR.full_name,
        format_version=game.format_version,
    )
    for section in how_to_play(registry, game, voice):
        guide.how_to_play.add(
            topic=section.topic, title=section.title, text="\n".join(section.paragraphs)
        )
    for option in registry.options(game):
        guide.options.add(
            name=option.name,
            description=describe_option(game, option, voice),
            default_value=option.default,
            choices=option.choices,
            free_form=option.free_form,
            choice_names=choice_names(registry, game, option, voice),
        )
    for each in registry.packs(game):
        title = voice.knowing(each.texts).say(each.key("title"))
        guide.packs.add(id=each.id, digest=each.digest, title=title)
    for bot in BOT_NAMES:
        guide.bots.add(name=bot, description=voice.say(f"engine.bot.{bot}"))
    for reason in game.reasons:
        guide.refusal_reasons.add(
            reason=reason.name, key=reason.key, template=voice.say(reason.key)
        )

    pack = registry.pack(game, pack_id)
    components = game.components(pack, voice.knowing(pack.texts if pack else {}))
    if components is not None:
        wrap(components, guide.components)
    return guide
