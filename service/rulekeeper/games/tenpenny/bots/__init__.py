"""The game's own `greedy` and `search` bots."""
