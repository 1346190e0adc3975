"""The REST transport: routes, JSON and OpenAPI, all made from the protos."""
