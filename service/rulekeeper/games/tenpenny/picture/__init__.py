"""Pictures of the game, drawn from one seat's view."""
