"""The default text picture, for a game without `draw_text`: its view's fields and scores."""

from collections.abc import Iterator, Mapping
from typing import Any

from google.protobuf.json_format import MessageToDict

from rulekeeper.engine.drawing.scene import Scene
from rulekeeper.engine.drawing.styled import PAGE_COLUMNS, Line, Span, line, paragraph, table
from rulekeeper.engine.drawing.text_layout import columns, shorten

_MAX_INDENT = 20
_MAX_LABEL_COLUMNS = 32


def list_fields(scene: Scene[Any, Any]) -> list[Line]:
    view = MessageToDict(
        scene.view, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )
    scores = table(
        (
            [
                scene.name_and_seat(seat),
                Span(str(scene.total(seat)), bold=True),
                scene.standing(seat),
            ]
            for seat in scene.seats
        ),
        right={1},
    )
    fields = sorted(view.items()) if isinstance(view, Mapping) else [(scene.stock("view"), view)]
    return [*(row for name, value in fields for row in _field(name, value, 0)), (), *scores]


def _field(name: str, value: object, indent: int) -> Iterator[Line]:
    name = shorten(name.replace("_", " "), _MAX_LABEL_COLUMNS)
    label = line(" " * min(indent, _MAX_INDENT), Span(f"{name}: ", dim=True))
    if isinstance(value, Mapping) and value:
        yield label
        for key in sorted(value):
            yield from _field(key, value[key], indent + 2)
    elif isinstance(value, list) and any(isinstance(item, Mapping | list) for item in value):
        yield label
        for number, item in enumerate(value, 1):
            yield from _field(str(number), item, indent + 2)
    elif isinstance(value, list) and _is_grid(value):
        yield label
        yield from (line(" " * min(indent + 2, _MAX_INDENT), row) for row in value)
    else:
        items = value if isinstance(value, list | Mapping) else [value]
        yield from paragraph(", ".join(map(_scalar, items)).strip() or "-", label) or [label]


def _is_grid(rows: list[Any]) -> bool:
    """Whether strings of one width look like the rows of a board."""
    widths = {columns(row) if isinstance(row, str) else 0 for row in rows}
    return len(rows) > 2 and len(widths) == 1 and 2 < widths.pop() <= PAGE_COLUMNS - _MAX_INDENT


def _scalar(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
