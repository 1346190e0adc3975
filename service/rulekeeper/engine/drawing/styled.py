"""Text pictures: lines of spans, which a terminal can colour and a chat can show plain."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from rulekeeper.engine.drawing.text_layout import columns, sanitize, wrap

PAGE_COLUMNS = 78
"""The widest that a text picture may be."""


@dataclass(frozen=True, slots=True)
class Span:
    """A run of text in one style. Colours are "#rrggbb", and never carry meaning alone."""

    text: str
    colour: str | None = None
    background: str | None = None
    bold: bool = False
    dim: bool = False
    width: int = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", sanitize(self.text))
        object.__setattr__(self, "width", columns(self.text))


Line = tuple[Span, ...]
Fragment = str | Span | Line


@dataclass(frozen=True, slots=True)
class StyledText:
    """A picture for a fixed-width font. No span holds a control character or a line break."""

    lines: Sequence[Line]

    @property
    def plain(self) -> str:
        """The picture without its styles, each line ending in a line break."""
        return "".join("".join(span.text for span in row).rstrip() + "\n" for row in self.lines)


def line(*fragments: Fragment) -> Line:
    spans: list[Span] = []
    for fragment in fragments:
        if isinstance(fragment, tuple):
            spans += fragment
        else:
            spans.append(Span(fragment) if isinstance(fragment, str) else fragment)
    return tuple(spans)


def width_of(row: Line) -> int:
    return sum([span.width for span in row])


def padded(fragment: Fragment, width: int, *, right: bool = False) -> Line:
    row = line(fragment)
    if (missing := width - width_of(row)) <= 0:
        return row
    gap = Span(" " * missing)
    return (gap, *row) if right else (*row, gap)


def paragraph(
    text: str, lead: Fragment = "", *, bold: bool = False, dim: bool = False
) -> list[Line]:
    """Wrap a text to the page. Its later lines are indented past `lead`."""
    indent = width_of(line(lead))
    return [
        line(" " * indent if index else lead, Span(part, bold=bold, dim=dim))
        for index, part in enumerate(wrap(text, PAGE_COLUMNS - indent))
    ]


def table(
    rows: Iterable[Sequence[Fragment]], right: Collection[int] = (), gap: int = 2
) -> list[Line]:
    """Line cells up in columns. Those numbered in `right` are right-aligned."""
    cells = [[line(cell) for cell in row] for row in rows]
    widths = [max(map(width_of, column)) for column in zip_longest(*cells, fillvalue=())]
    return [
        tuple(
            span
            for index, cell in enumerate(row)
            for span in line(
                " " * gap if index else (), padded(cell, widths[index], right=index in right)
            )
        )
        for row in cells
    ]


def sections(*blocks: Sequence[Line]) -> list[Line]:
    """Place blocks one below another, with a blank line between. An empty one takes no room."""
    return [row for block in blocks if block for row in ((), *block)][1:]


def flowed(blocks: Iterable[Sequence[Line]], narrowest: int = 0, gap: int = 3) -> list[Line]:
    """Place blocks side by side, wrapping to a new row whenever the page is full."""
    bands: list[list[list[Line]]] = []
    used = PAGE_COLUMNS
    for block in filter(None, blocks):
        width = max(narrowest, *map(width_of, block))
        used += gap + width
        if used > PAGE_COLUMNS:
            bands.append([])
            used = width
        bands[-1].append([padded(row, width) for row in block])
    return sections(*(table(zip_longest(*band, fillvalue=()), gap=gap) for band in bands))
