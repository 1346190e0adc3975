"""Pictures of the game, drawn from its view."""
