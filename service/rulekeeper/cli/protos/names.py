"""Spells a reference in a .proto file so that the compiler resolves it to the intended type."""

from collections.abc import Iterable, Iterator
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto


class Names:
    """The compiler looks for a name's first word from the innermost scope outwards.

    A name is short where nothing could hide it, and otherwise absolute, with a leading dot.
    """

    def __init__(self, file: FileDescriptorProto, visible: Iterable[FileDescriptorProto]) -> None:
        self._package = f".{file.package}." if file.package else "."
        self._inside_types = {name for each in _children(file) for name in _names_in(each)}
        self._inside_packages = {
            name for each in visible for name in (*each.package.split(".")[1:], *_names_in(each))
        }

    def shorten(self, absolute: str) -> str:
        if absolute.startswith(self._package):
            local = absolute.removeprefix(self._package)
            # A lower-case name might be a keyword, such as `string`.
            if local[0].isupper() and local.partition(".")[0] not in self._inside_types:
                return local
        first, dot, _ = absolute[1:].partition(".")
        return absolute[1:] if dot and first not in self._inside_packages else absolute


def _names_in(parent: Any) -> Iterator[str]:
    for child in _children(parent):
        yield child.name
        yield from _names_in(child)


def _children(parent: Any) -> Iterator[Any]:
    for field, values in parent.ListFields():
        if field.is_repeated and field.message_type and "name" in field.message_type.fields_by_name:
            yield from values
