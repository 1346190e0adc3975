"""Games as text that people can read and type. docs/records.md defines the format."""
