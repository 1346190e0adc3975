"""Delivers each table's versions to its watchers."""
