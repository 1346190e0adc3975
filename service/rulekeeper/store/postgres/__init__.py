"""The store for what lasts, on PostgreSQL."""
