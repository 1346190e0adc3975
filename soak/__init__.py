"""A soak test: plays games on a deployment under fault injection, then checks invariants."""
