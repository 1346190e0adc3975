"""Reads and validates the game's pack files."""
