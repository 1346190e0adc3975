"""Checks on request fields that every service shares."""
