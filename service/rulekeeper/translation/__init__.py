"""Collaborative translation: submitting, validating, publishing and serving texts."""
