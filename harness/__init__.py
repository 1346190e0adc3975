"""Real servers on loopback, which the tests, the soak and the fuzzers share."""
