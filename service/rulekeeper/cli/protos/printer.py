"""Prints a file's descriptor as .proto source, which protobuf's Python library cannot do.

The result compiles to the same descriptor, with the same comments.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from google.protobuf import text_encoding, text_format
from google.protobuf.descriptor_pb2 import Edition, FileDescriptorProto, SourceCodeInfo
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field

from rulekeeper.cli.protos.names import Names

_MAX_FIELD_NUMBER = 2**29 - 1
_MAX_ENUM_NUMBER = 2**31 - 1
_VISIBILITIES = ("", "local ", "export ")


def print_file(file: FileDescriptorProto, visible: Iterable[FileDescriptorProto]) -> str:
    """`visible` has the file and all that it imports, directly or not."""
    return "\n".join(_Printer(file, Names(file, visible)).file()) + "\n"


@dataclass(frozen=True)
class _Node:
    """A part of a descriptor, with the path under which its comments are filed."""

    proto: Any
    path: tuple[int, ...] = ()

    def path_of(self, field: str) -> tuple[int, ...]:
        return (*self.path, self.proto.DESCRIPTOR.fields_by_name[field].number)

    def each(self, field: str) -> list["_Node"]:
        children = enumerate(getattr(self.proto, field))
        return [_Node(child, (*self.path_of(field), index)) for index, child in children]


@dataclass(frozen=True)
class _Statement:
    path: tuple[int, ...]
    lines: Sequence[str]


class _Printer:
    def __init__(self, file: FileDescriptorProto, names: Names) -> None:
        self._file = file
        self._syntax = file.syntax or "proto2"
        self._shorten = names.shorten
        self._places = {tuple(place.path): place for place in file.source_code_info.location}

    def file(self) -> list[str]:
        file, node = self._file, _Node(self._file)
        syntax = f'syntax = "{self._syntax}"'
        if self._syntax == "editions":
            syntax = f'edition = "{Edition.Name(file.edition).removeprefix("EDITION_")}"'
        # Compilers disagree on where an edition's comment is filed.
        opening = node.path_of("edition" if node.path_of("edition") in self._places else "syntax")
        package = self._line(node.path_of("package"), f"package {file.package}")
        definitions = [
            *self._types(node, "message_type"),
            *self._extensions(node, "message_type"),
            *map(self._service, node.each("service")),
        ]
        sections = [
            [self._line(opening, syntax)],
            [package] if file.package else [],
            list(self._imports(node)),
            self._options(node),
            *([each] for each in self._in_source_order(definitions)),
        ]
        return [line for each in sections if each for line in ("", *_lines_of(each))][1:]

    def _imports(self, file: _Node) -> Iterator[_Statement]:
        for index, node in enumerate(file.each("dependency")):
            kind = "public " * (index in self._file.public_dependency)
            kind += "weak " * (index in self._file.weak_dependency)
            yield self._line(node.path, f'import {kind}"{node.proto}"')

    def _types(self, scope: _Node, messages: str) -> Iterator[_Statement]:
        """A map's entry and a group are declared by their fields."""
        fields = [*scope.proto.extension, *getattr(scope.proto, "field", ())]
        groups = {_last_word(each.type_name) for each in fields if each.type == Field.TYPE_GROUP}
        for node in scope.each(messages):
            if not node.proto.options.map_entry and node.proto.name not in groups:
                yield self._block(node.path, _head("message", node), self._members(node))
        yield from map(self._enum, scope.each("enum_type"))

    def _members(self, message: _Node) -> list[_Statement]:
        members = [
            *self._options(message),
            *self._types(message, "nested_type"),
            *self._fields(message),
            *self._extensions(message, "nested_type"),
            *self._reserved(message, _MAX_FIELD_NUMBER, past_end=1),
        ]
        for node in message.each("extension_range"):
            numbers = _range(node.proto.start, node.proto.end - 1, _MAX_FIELD_NUMBER)
            members.append(self._line(node.path, f"extensions {numbers}{self._brackets(node)}"))
        return members

    def _fields(self, message: _Node) -> Iterator[_Statement]:
        nested, oneofs = message.each("nested_type"), message.each("oneof_decl")
        for index, nodes in groupby(message.each("field"), lambda node: _oneof_of(node.proto)):
            fields = [self._field(node, nested) for node in nodes]
            if index is None:
                yield from fields
            else:
                oneof = oneofs[index]
                members = [*self._options(oneof), *fields]
                yield self._block(oneof.path, _head("oneof", oneof), members)

    def _extensions(self, scope: _Node, messages: str) -> Iterator[_Statement]:
        for node in scope.each("extension"):
            field = _indented(self._field(node, scope.each(messages)).lines)
            yield _Statement(node.path, [f"extend {node.proto.extendee} {{", *field, "}"])

    def _field(self, node: _Node, neighbours: Sequence[_Node]) -> _Statement:
        field = node.proto
        inner = {each.proto.name: each for each in neighbours}.get(_last_word(field.type_name))
        number = f"{field.number}{self._brackets(node, *_pseudo_options(field))}"
        if inner and field.type == Field.TYPE_GROUP:
            head = f"{self._label(field)}group {inner.proto.name} = {number}"
            return self._block(inner.path, head, self._members(inner))
        kind = self._label(field) + self._type(field)
        if inner and inner.proto.options.map_entry and field.label == Field.LABEL_REPEATED:
            kind = f"map<{', '.join(map(self._type, inner.proto.field))}>"
        return self._line(node.path, f"{kind} {field.name} = {number}")

    def _label(self, field: Field) -> str:
        in_proto2 = self._syntax == "proto2" and _oneof_of(field) is None
        if in_proto2 or field.proto3_optional or field.label == Field.LABEL_REPEATED:
            return Field.Label.Name(field.label).removeprefix("LABEL_").lower() + " "
        return ""

    def _type(self, field: Field) -> str:
        if field.type_name:
            return self._shorten(field.type_name)
        return Field.Type.Name(field.type).removeprefix("TYPE_").lower()

    def _enum(self, enum: _Node) -> _Statement:
        values = [
            self._line(node.path, f"{node.proto.name} = {node.proto.number}{self._brackets(node)}")
            for node in enum.each("value")
        ]
        members = [*self._options(enum), *values, *self._reserved(enum, _MAX_ENUM_NUMBER)]
        return self._block(enum.path, _head("enum", enum), members)

    def _reserved(self, scope: _Node, maximum: int, past_end: int = 0) -> Iterator[_Statement]:
        """A message's ranges end after their last number, and an enum's end at it."""
        for node in scope.each("reserved_range"):
            numbers = _range(node.proto.start, node.proto.end - past_end, maximum)
            yield self._line(node.path, f"reserved {numbers}")
        for node in scope.each("reserved_name"):
            name = node.proto if self._syntax == "editions" else f'"{node.proto}"'
            yield self._line(node.path, f"reserved {name}")

    def _service(self, service: _Node) -> _Statement:
        members = self._options(service)
        for node in service.each("method"):
            method = node.proto
            request = "stream " * method.client_streaming + self._shorten(method.input_type)
            reply = "stream " * method.server_streaming + self._shorten(method.output_type)
            head = f"rpc {method.name}({request}) returns ({reply})"
            if method.HasField("options"):
                members.append(self._block(node.path, head, self._options(node)))
            else:
                members.append(self._line(node.path, head))
        return self._block(service.path, _head("service", service), members)

    def _options(self, node: _Node) -> list[_Statement]:
        return [self._line(path, f"option {setting}") for path, setting in self._settings(node)]

    def _brackets(self, node: _Node, *first: str) -> str:
        settings = [*first, *(setting for _, setting in self._settings(node))]
        return f" [{', '.join(settings)}]" if settings else ""

    def _settings(self, node: _Node) -> Iterator[tuple[tuple[int, ...], str]]:
        for option, values in node.proto.options.ListFields():
            name = option.name
            if option.is_extension:
                name = f"({self._shorten(f'.{option.full_name}')})"
            for value in values if option.is_repeated else [values]:
                yield (*node.path_of("options"), option.number), f"{name} = {_value(option, value)}"

    def _line(self, path: tuple[int, ...], text: str) -> _Statement:
        return _Statement(path, self._with_comments(path, f"{text};"))

    def _block(self, path: tuple[int, ...], head: str, members: list[_Statement]) -> _Statement:
        body = _indented(_lines_of(self._in_source_order(members)))
        return _Statement(path, [*self._with_comments(path, f"{head} {{"), *body, "}"])

    def _with_comments(self, path: tuple[int, ...], text: str) -> list[str]:
        """Blank lines decide which statement a comment belongs to."""
        place = self._places.get(path, SourceCodeInfo.Location())
        lines = []
        for detached in place.leading_detached_comments:
            lines += ["", *_comment(detached), ""]
        lines += _comment(place.leading_comments)
        trailing = _comment(place.trailing_comments)
        if len(trailing) > 1:
            return [*lines, text, *trailing, ""]
        return [*lines, " ".join([text, *trailing])]

    def _in_source_order(self, statements: list[_Statement]) -> list[_Statement]:
        """A descriptor keeps each kind of statement apart. Its source info has their lines."""
        if not all(each.path in self._places for each in statements):
            return statements
        return sorted(statements, key=lambda each: self._places[each.path].span[:2])


def _head(keyword: str, node: _Node) -> str:
    return f"{_VISIBILITIES[getattr(node.proto, 'visibility', 0)]}{keyword} {node.proto.name}"


def _oneof_of(field: Field) -> int | None:
    """A descriptor puts each `optional` field of proto3 in a oneof that the source lacks."""
    is_member = field.HasField("oneof_index") and not field.proto3_optional
    return field.oneof_index if is_member else None


def _pseudo_options(field: Field) -> Iterator[str]:
    """These are written as options, but are kept in the field's own descriptor."""
    if field.HasField("default_value"):
        default = field.default_value
        if field.type == Field.TYPE_STRING:
            default = text_encoding.CEscape(default.encode(), as_utf8=True)
        is_text = field.type in (Field.TYPE_STRING, Field.TYPE_BYTES)
        yield f'default = "{default}"' if is_text else f"default = {default}"
    first, *rest = field.name.split("_")
    if field.json_name not in ("", first + "".join(w[:1].upper() + w[1:] for w in rest)):
        yield f'json_name = "{text_encoding.CEscape(field.json_name.encode(), as_utf8=True)}"'


def _value(option: Any, value: Any) -> str:
    if option.message_type:
        return f"{{{text_format.MessageToString(value, as_one_line=True)}}}"
    out: Any = text_format.TextWriter(as_utf8=True)
    text_format.PrintFieldValue(option, value, out)
    return str(out.getvalue())


def _range(first: int, last: int, maximum: int) -> str:
    return str(first) if first == last else f"{first} to {'max' if last >= maximum else last}"


def _last_word(name: str) -> str:
    return name.rpartition(".")[2]


def _comment(text: str) -> list[str]:
    return [f"//{line}" for line in text.removesuffix("\n").split("\n")] if text else []


def _lines_of(statements: Iterable[_Statement]) -> list[str]:
    return [line for statement in statements for line in statement.lines]


def _indented(lines: Iterable[str]) -> list[str]:
    return [line and f"  {line}" for line in lines]
