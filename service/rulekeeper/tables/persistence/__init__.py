"""Reads and writes tables in the store."""
