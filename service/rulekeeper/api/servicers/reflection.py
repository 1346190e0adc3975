"""Server reflection in v1 and v1alpha, with comments, so that `grpcurl describe` is a manual."""

from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from typing import Any

from google.protobuf import descriptor_pool
from google.protobuf.descriptor import FileDescriptor, ServiceDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.rpc import code_pb2
from grpc_reflection.v1alpha import reflection_pb2

from rulekeeper.api.client_protos import client_files
from rulekeeper.api.descriptors import commented, with_imports
from rulekeeper.api.methods import Access, Call, Priority, Servicer, StreamWriter, allow
from rulekeeper.engine.registry import Registry

_POOL = descriptor_pool.Default()
_INDEX_FILE, _INDEX_SYMBOL = "rulekeeper/index.proto", "rulekeeper.Index"


def _v1_service() -> ServiceDescriptor:
    """grpcio ships only v1alpha. Version 1 is the same file under another name."""
    name = "grpc.reflection.v1.ServerReflection"
    try:
        return _POOL.FindServiceByName(name)
    except KeyError:
        pass
    file = FileDescriptorProto.FromString(reflection_pb2.DESCRIPTOR.serialized_pb)
    file.name, file.package = "grpc/reflection/v1/reflection.proto", "grpc.reflection.v1"
    file.ClearField("options")
    for message in file.message_type:
        for field in message.field:
            if field.type_name:
                field.type_name = field.type_name.replace(".v1alpha.", ".v1.")
    for method in file.service[0].method:
        method.input_type = method.input_type.replace(".v1alpha.", ".v1.")
        method.output_type = method.output_type.replace(".v1alpha.", ".v1.")
    _POOL.AddSerializedFile(file.SerializeToString())
    return _POOL.FindServiceByName(name)


class ReflectionV1Alpha(Servicer):
    service = reflection_pb2.DESCRIPTOR.services_by_name["ServerReflection"]
    is_stateless = True

    def __init__(self, service_names: Collection[str], registry: Registry) -> None:
        self._service_names = service_names
        self._registry = registry

    @allow(Access.ANYONE, Priority.RUNNING_GAME)
    async def server_reflection_info(
        self, requests: AsyncIterator[Any], call: Call, writer: StreamWriter
    ) -> None:
        async for request in requests:
            response = reflection_pb2.ServerReflectionResponse(valid_host=request.host)
            response.original_request.ParseFromString(request.SerializeToString())
            try:
                self._answer(request, response)
            except KeyError:
                response.error_response.error_code = code_pb2.NOT_FOUND
                response.error_response.error_message = "not found"
            await writer.send(response.SerializeToString())

    def _answer(self, request: Any, response: Any) -> None:
        match request.WhichOneof("message_request"):
            case "list_services":
                for name in sorted(self._service_names):
                    response.list_services_response.service.add(name=name)
            case "file_by_filename" if request.file_by_filename == _INDEX_FILE:
                _describe_index(client_files(self._registry), response)
            case "file_containing_symbol" if request.file_containing_symbol == _INDEX_SYMBOL:
                _describe_index(client_files(self._registry), response)
            case "file_by_filename":
                _describe([_POOL.FindFileByName(request.file_by_filename)], response)
            case "file_containing_symbol":
                _describe([_file_of(request.file_containing_symbol)], response)
            case "file_containing_extension":
                wanted = request.file_containing_extension
                extended = _POOL.FindMessageTypeByName(wanted.containing_type)
                extension: Any = _POOL.FindExtensionByNumber(extended, wanted.extension_number)
                _describe([extension.file], response)
            case "all_extension_numbers_of_type":
                extended = _POOL.FindMessageTypeByName(request.all_extension_numbers_of_type)
                numbers = response.all_extension_numbers_response
                numbers.base_type_name = extended.full_name
                numbers.extension_number.extend(e.number for e in _POOL.FindAllExtensions(extended))
            case _:
                response.error_response.error_code = code_pb2.INVALID_ARGUMENT
                response.error_response.error_message = "the request asks for nothing"


class ReflectionV1(ReflectionV1Alpha):
    service = _v1_service()


def _file_of(symbol: str) -> FileDescriptor:
    """The pool finds types and services, but not the methods and fields inside them."""
    file: FileDescriptor
    try:
        file = _POOL.FindFileContainingSymbol(symbol)
    except KeyError:
        file = _POOL.FindFileContainingSymbol(symbol.rpartition(".")[0])
    return file


def _describe_index(files: Sequence[FileDescriptor], response: Any) -> None:
    """Reflection lists only services, and no service imports a game or an error's details.

    This file imports them all, so that one request fetches them. It is not in the pool, since
    what it imports depends on the server's games.
    """
    package, _, name = _INDEX_SYMBOL.partition(".")
    index = FileDescriptorProto(name=_INDEX_FILE, package=package, syntax="proto3")
    index.dependency.extend(file.name for file in files)
    index.message_type.add(name=name)
    response.file_descriptor_response.file_descriptor_proto.append(index.SerializeToString())
    _describe(files, response)


def _describe(files: Iterable[FileDescriptor], response: Any) -> None:
    response.file_descriptor_response.file_descriptor_proto.extend(
        commented(each).SerializeToString() for each in with_imports(files)
    )
