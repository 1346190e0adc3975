"""The source text of each proto file that a client needs."""

from importlib import resources

from google.protobuf.descriptor import FileDescriptor

from rulekeeper.api.client_protos import client_files
from rulekeeper.api.descriptors import commented, with_imports
from rulekeeper.cli.protos.printer import print_file
from rulekeeper.engine.registry import Registry

_WELL_KNOWN = "google/protobuf/"
"""Compilers bring these files, and runtimes their code, so a second copy would clash."""


def client_sources(registry: Registry) -> dict[str, bytes]:
    """By the path that imports use."""
    files = with_imports(client_files(registry))
    return {file.name: _source(file) for file in files if not file.name.startswith(_WELL_KNOWN)}


def _source(file: FileDescriptor) -> bytes:
    """Google's files are installed as source, with their licence. A game may ship only code."""
    package, _, rest = file.name.partition("/")
    if package == "google" and (installed := resources.files(package) / rest).is_file():
        return installed.read_bytes()
    imported = [commented(each) for each in with_imports([file])]
    return print_file(commented(file), imported).encode()
