"""What a backend can do about a player everywhere at once."""
