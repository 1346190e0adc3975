"""Background work: timeouts, bots' turns, results and expiry."""
