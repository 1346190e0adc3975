"""The colours and fonts that all pictures share. Each paints its own background."""

from functools import lru_cache

PAPER = "#f6f0e4"
CARD = "#fffdf8"
EDGE = "#ddd2bc"
INK = "#232a38"
MUTED = "#6a6558"
NIGHT = "#24324a"
GOLD = "#f4c152"
GOOD = "#2c7a4b"
BAD = "#b93a2c"
WHITE = "#ffffff"

# Each list starts with fonts that have Arial's widths, on which `text_layout.ems` is modelled.
SANS = "Arial,'Liberation Sans',Helvetica,'Hiragino Sans','Yu Gothic','Noto Sans CJK JP',sans-serif"
SERIF = "Georgia,'Noto Serif','Hiragino Mincho ProN','Yu Mincho','Noto Serif CJK JP',serif"
MONOSPACE = "Menlo,Consolas,'DejaVu Sans Mono',monospace"

_SEAT_COLOURS = ("#c8452f", "#2a6fb5", "#8a4fb0", "#1f8273", "#a8660c", "#b83c7c")


def seat_colour(seat: int) -> str:
    """A colour that reads on dark and on light, and under white text."""
    return _SEAT_COLOURS[(seat - 1) % len(_SEAT_COLOURS)]


@lru_cache(maxsize=256)
def blend(colour: str, other: str, share: float) -> str:
    """Mix a share of another colour into a colour."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(one + (two - one) * share) for one, two in pairs).hex()
