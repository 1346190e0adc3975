"""The plug-in API for games, and the logic that all games share. It imports no game."""
