"""Tools that keep one process responsive and its memory bounded."""
