"""Reads text files as people save them: encodings, line endings, CSV and TOML."""
