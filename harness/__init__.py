"""Real servers on loopback, shared by the tests, the soak, the fuzzers and the benchmarks."""
