"""Background work: timeouts, bots' turns, results, archiving and deletion."""
