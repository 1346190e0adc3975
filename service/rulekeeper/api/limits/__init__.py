"""Keeps one caller, or too many, from slowing the rest."""
