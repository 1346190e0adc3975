"""Finds a game's secrets by comparing outcomes that are nearly the same (differential testing)."""
