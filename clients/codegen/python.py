"""Writes `rulekeeper_client.messages` and `rulekeeper_client.methods`. The build runs it."""

import re
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from google.protobuf.descriptor import FieldDescriptor as Field

from clients.codegen import api

OUTPUT = api.ROOT / "clients/python/rulekeeper_client"

_SCALARS = {
    Field.CPPTYPE_BOOL: "bool",
    Field.CPPTYPE_STRING: "str",
    Field.CPPTYPE_FLOAT: "float",
    Field.CPPTYPE_DOUBLE: "float",
}
_CONVERTED = {
    "google.protobuf.Any": "Any",
    "google.protobuf.Duration": "timedelta | None",
    "google.protobuf.Timestamp": "datetime | None",
    "google.rpc.Status": "RulekeeperError | None",
}
_CURSORS = {"WatchTable": "TableCursor", "WatchChanges": "FeedCursor"}
_MESSAGES_HEAD = '''\
"""The API's messages. Generated from proto/ when the package is built."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from rulekeeper.v1 import {modules}
from rulekeeper_client.errors import RulekeeperError
from rulekeeper_client.wrapping import UNSET, Enum, Message
'''
_METHODS_HEAD = '''\
"""A method for each RPC. Generated from proto/ when the package is built."""

from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable, Mapping, Sequence
from datetime import timedelta

from rulekeeper_client import messages as m
from rulekeeper_client.async_calls import AsyncCalls
from rulekeeper_client.calls import Calls
from rulekeeper_client.cursors import FeedCursor, TableCursor
from rulekeeper_client.rpc import Rpc

'''


def generate() -> None:
    for name, lines in (("messages", _messages()), ("methods", _methods())):
        (OUTPUT / f"{name}.py").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _messages() -> Iterator[str]:
    files = api.packages()[api.CORE]
    yield _MESSAGES_HEAD.format(modules=", ".join(map(_module, files)))
    for enum in api.enums(files):
        yield f"\nclass {api.type_name(enum)}(Enum, proto={enum.full_name!r}):"
        yield _docstring(api.comment(enum), 1) + "\n"
        prefix = re.sub("(?<=.)(?=[A-Z])", "_", enum.name).upper() + "_"
        for value in enum.values:
            yield f"    {value.name.removeprefix(prefix)} = {value.number}"
            yield _docstring(api.value_comment(enum, value), 1)
        yield ""
    for message in api.messages(files):
        proto = _module(message.file) + message.full_name.removeprefix(api.CORE)
        yield f"\nclass {api.type_name(message)}(Message[{proto}], proto={proto}):"
        yield _docstring(api.comment(message), 1) + "\n"
        for field in message.fields:
            yield f"    {field.name}: {_annotation(field)} = UNSET"
            yield _docstring(api.comment(field), 1)
        yield ""


def _methods() -> Iterator[str]:
    yield _METHODS_HEAD
    for rpc in api.rpcs():
        method = rpc.descriptor
        path = f"/{method.containing_service.full_name}/{method.name}"
        reply = f"m.{method.output_type.name}"
        traits = f"only_reads={rpc.only_reads}, is_repeatable={rpc.is_repeatable}"
        yield f"{_constant(rpc)} = Rpc({path!r}, {reply}, {traits})"
    for flavour in ("", "Async"):
        yield f"\n\nclass {flavour}Methods({flavour}Calls):"
        for rpc in api.rpcs():
            yield from _methods_of(rpc, is_async=bool(flavour))


def _methods_of(rpc: api.Rpc, *, is_async: bool) -> Iterator[str]:
    method, name = rpc.descriptor, "_".join(rpc.words).lower()
    reply, constant = f"m.{method.output_type.name}", _constant(rpc)
    stream = "AsyncGenerator[{}, None]" if is_async else "Generator[{}, None, None]"
    summary, fields = api.comment(method), list(method.input_type.fields)

    is_stream = method.client_streaming or method.server_streaming
    if is_stream and method.name not in ("PlayTable", *_CURSORS):
        raise SystemExit(f"the Python client does not know how to resume {method.name}")
    if method.client_streaming:
        source = f"m.{method.input_type.name}"
        requests = f"Iterable[{source}]" + f" | AsyncIterable[{source}]" * is_async
        yield f"    def {name}(self, requests: {requests}) -> {stream.format(reply)}:"
        yield _docstring(summary, 2)
        yield f"        return self._play({constant}, requests)\n"
    elif method.server_streaming:
        call = f"self._watch({constant}, {_CURSORS[method.name]}(request))"
        yield from _method(rpc, f"def {name}", fields, stream.format(reply), summary, call)
    else:
        head = "async " * is_async + f"def {name}"
        call = "await " * is_async + f"self._call({constant}, request)"
        yield from _method(rpc, head, fields, reply, summary, call)

    if items := rpc.paged_field:
        yield from _method(
            rpc,
            f"def iter_{name.removeprefix('list_')}",
            [field for field in fields if field.name != "page_token"],
            stream.format(_element_type(items, "m.")),
            f"Yields the {items.name} of every page of `{name}`, fetching each when it is reached.",
            f"self._items({constant}, request, {items.name!r})",
        )


def _method(
    rpc: api.Rpc, head: str, fields: list[Any], returns: str, summary: str, call: str
) -> Iterator[str]:
    """What the REST path names is required and may be positional. The rest are keywords."""
    keywords = [field for field in fields if field not in rpc.path_fields]
    yield f"    {head}(\n        self,"
    yield from (f"        {field.name}: str," for field in rpc.path_fields)
    if keywords:
        yield "        *,"
    for field in keywords:
        annotation = _annotation(field, "m.", is_argument=True).removesuffix(" | None")
        yield f"        {field.name}: {annotation} | None = None,"
    yield f"    ) -> {returns}:"
    arguments = [f"{field.name}: {api.comment(field)}".replace("\n", "\n    ") for field in fields]
    if arguments:
        summary += "\n\nArgs:\n" + indent("\n".join(arguments), "    ")
    yield _docstring(summary, 2)
    values = ", ".join(f"{field.name!r}: {field.name}" for field in fields)
    yield f"        request = m.{rpc.descriptor.input_type.name}._build({{{values}}})"
    yield f"        return {call}\n"


def _annotation(field: Any, prefix: str = "", *, is_argument: bool = False) -> str:
    if values := api.map_values(field):
        key = field.message_type.fields_by_name["key"]
        return f"Mapping[{_element_type(key, prefix)}, {_element_type(values, prefix)}]"
    one = _element_type(field, prefix)
    if is_argument and one == f"{prefix}Move":
        one += " | str"
    if field.is_repeated:
        return f"Sequence[{one}]"
    return f"{one} | None" if field.has_presence and not field.message_type else one


def _element_type(field: Any, prefix: str) -> str:
    if kind := field.message_type or field.enum_type:
        return _CONVERTED.get(kind.full_name) or prefix + api.type_name(kind)
    return "bytes" if field.type == Field.TYPE_BYTES else _SCALARS.get(field.cpp_type, "int")


def _constant(rpc: api.Rpc) -> str:
    return "_" + "_".join(rpc.words).upper()


def _module(file: Any) -> str:
    return f"{file.name.rpartition('/')[2].removesuffix('.proto')}_pb2"


def _docstring(text: str, depth: int) -> str:
    text = re.sub(r'\\|"(?="|\Z)', r"\\\g<0>", text)
    return indent(f'"""{text}\n"""' if "\n" in text else f'"""{text}"""', "    " * depth)
