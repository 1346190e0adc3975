"""Bots that choose moves for any game, using only what the seat to move may know."""

from rulekeeper.bots.choosing import BOT_NAMES, choose_move, find_bot
from rulekeeper.engine.budget import Budget

__all__ = ["BOT_NAMES", "Budget", "choose_move", "find_bot"]
