"""Game records: games as text, like chess's PGN. docs/records.md defines the format."""
