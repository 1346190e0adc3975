"""Compiles a test's own messages, apart from every other."""

from importlib import resources

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from grpc_tools import protoc


def compiled(folder, body):
    """Return the message classes by name."""
    (folder / "test.proto").write_text(f'syntax = "proto3";\n{body}')
    includes = [f"-I{folder}", f"-I{resources.files('grpc_tools') / '_proto'}"]
    output = [f"--descriptor_set_out={folder / 'set'}", "--include_imports"]
    assert protoc.main(["protoc", *includes, *output, "test.proto"]) == 0
    files = descriptor_pb2.FileDescriptorSet.FromString((folder / "set").read_bytes()).file
    return message_factory.GetMessages(files, descriptor_pool.DescriptorPool())
