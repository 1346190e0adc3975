"""Who is calling: API keys, and the tokens of players, seats and spectators."""
