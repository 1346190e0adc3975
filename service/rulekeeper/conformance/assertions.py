"""The assertions that the checks use, and the error that they raise."""


class ConformanceError(AssertionError):
    """A game broke one of the contracts in `rulekeeper.engine.game`."""


def expect(condition: object, message: str) -> None:
    if not condition:
        raise ConformanceError(message)


def expect_same(first: object, second: object, message: str) -> None:
    if first != second:
        raise ConformanceError(f"{message}\n--- one:\n{first}\n--- the other:\n{second}")
