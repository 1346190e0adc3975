"""Serves the web client's files and its message catalogue."""
