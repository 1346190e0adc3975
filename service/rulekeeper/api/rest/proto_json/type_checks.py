"""Finds JSON values of the wrong kind that `json_format` would turn into something else.

It reads `true` as the number 1 or an enum's first value, 1.5 as that value too, and "" or []
as an empty message. Every other mistake is left for it to word.
"""

from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor import FieldDescriptor as Field

from rulekeeper.api.rest.proto_json.printer import is_well_known, payload_type
from rulekeeper.engine.payloads import is_map

_FRACTIONAL = (Field.TYPE_DOUBLE, Field.TYPE_FLOAT)


def wrong_kinds(kind: Any, values: dict[str, Any], path: str = "") -> Iterator[str]:
    """Yield a complaint, such as "clock: must be an object", for each such value in a message."""
    for name, value in values.items():
        field = kind.fields_by_camelcase_name.get(name) or kind.fields_by_name.get(name)
        if field is None:
            continue
        items = value if field.is_repeated and isinstance(value, list) else [value]
        if is_map(field):
            field = field.message_type.fields_by_name["value"]
            items = list(value.values()) if isinstance(value, dict) else []
        for item in items:
            yield from _in_one(field, item, path + name)


def _in_one(field: Any, value: Any, path: str) -> Iterator[str]:
    kind = field.message_type
    if field.enum_type:
        if isinstance(value, bool) or (isinstance(value, float) and not value.is_integer()):
            yield f"{path}: must be the name or the number of a {field.enum_type.name}"
    elif field.type in _FRACTIONAL:
        if isinstance(value, bool):
            yield f"{path}: must be a number"
    elif kind and kind.full_name == "google.protobuf.Any":
        if isinstance(value, dict) and (inside := payload_type(str(value.get("@type")))):
            yield from wrong_kinds(inside.DESCRIPTOR, value, f"{path}.")
    elif kind and not is_well_known(kind):
        if isinstance(value, dict):
            yield from wrong_kinds(kind, value, f"{path}.")
        elif value is not None:
            yield f"{path}: must be an object"
