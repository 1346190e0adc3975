"""Turns a stored table into what one viewer may see."""
