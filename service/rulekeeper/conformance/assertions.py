"""How a check fails."""


class ConformanceError(AssertionError):
    """A game broke one of the contracts in `rulekeeper.engine.game`."""


def expect(condition: object, complaint: str) -> None:
    if not condition:
        raise ConformanceError(complaint)


def expect_same(first: object, second: object, complaint: str) -> None:
    if first != second:
        raise ConformanceError(f"{complaint}\n--- one:\n{first}\n--- the other:\n{second}")
