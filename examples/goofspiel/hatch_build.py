"""Generates the game's messages from proto/ whenever the package is built."""

from importlib import resources
from pathlib import Path
from typing import Any

from grpc_tools import protoc
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ProtoHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        protos, output = Path(self.root, "proto"), Path(self.root, "src")
        for source in protos.rglob("*.proto"):
            name = source.relative_to(protos)
            (output / name.parent).mkdir(parents=True, exist_ok=True)
            arguments = [
                f"--proto_path={protos}",
                f"--proto_path={resources.files('grpc_tools') / '_proto'}",
                f"--python_out={output}",
                f"--pyi_out={output}",
                # Generated code has no comments. Reflection and OpenAPI find them in this file.
                f"--descriptor_set_out={output / name.parent / name.stem}_pb2.binpb",
                "--include_source_info",
            ]
            if protoc.main(["protoc", *arguments, name.as_posix()]) != 0:
                raise SystemExit(f"protoc could not compile {name}")
