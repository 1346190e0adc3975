"""Compiles a folder of .proto files, to compare what comes out."""

import subprocess
import sys

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet


def names_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.proto"))


def compiled(folder):
    """Each file's descriptor by name, with those of the well-known types that they import."""
    output = folder.with_suffix(".binpb")
    flags = ["-I.", "--include_imports", "--include_source_info", f"-o{output}"]
    command = [sys.executable, "-m", "grpc_tools.protoc", *flags, *names_in(folder)]
    subprocess.run(command, cwd=folder, check=True)
    return {file.name: file for file in FileDescriptorSet.FromString(output.read_bytes()).file}


def without_layout(file):
    """A descriptor and its comments, but not the lines and columns where things were."""
    comments = {
        tuple(place.path): texts
        for place in file.source_code_info.location
        for texts in [
            (place.leading_comments, place.trailing_comments, *place.leading_detached_comments)
        ]
        if any(texts)
    }
    bare = FileDescriptorProto.FromString(file.SerializeToString())
    bare.ClearField("source_code_info")
    return bare, comments
