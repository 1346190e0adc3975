"""The API: its servicers, and the gRPC and REST transports that call them."""
