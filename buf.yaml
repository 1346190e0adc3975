version: v2
modules:
  - path: proto
  - path: examples/pig/proto
  - path: examples/goofspiel/proto
  # Google's annotations and error details. `make setup` copies them here from the
  # googleapis-common-protos package, so buf needs no schema registry.
  - path: .tools/googleapis
    lint:
      ignore: [.tools/googleapis]
    breaking:
      ignore: [.tools/googleapis]
lint:
  use: [STANDARD, COMMENTS]
breaking:
  use: [FILE]
