"""Converts between protobuf messages and proto3 JSON."""
