"""The card game Goofspiel: an example of a game that lives outside Rulekeeper."""
