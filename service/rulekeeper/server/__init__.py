"""One server process: its settings, sockets, TLS, health, start and shutdown."""
