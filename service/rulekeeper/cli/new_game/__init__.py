"""`rulekeeper new-game`: a scaffold for a plug-in game."""

from rulekeeper.cli.new_game.command import new_game

__all__ = ["new_game"]
