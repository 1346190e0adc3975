"""Copies a deployment's data to a file and back."""
