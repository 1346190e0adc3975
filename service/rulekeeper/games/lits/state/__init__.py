"""Converts a position to and from the State message."""
