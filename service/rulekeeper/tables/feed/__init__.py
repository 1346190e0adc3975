"""The change feed: every table once, at its latest change."""
