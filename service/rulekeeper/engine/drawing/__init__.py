"""The drawing library with which a game turns a Scene into styled text or an SVG figure."""
