import subprocess

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest as Request
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionResponse as Response

from harness.programs import ROOT, program


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
async def test_both_versions_of_reflection_serve_comments(api, version):
    call = api.channel.stream_stream(
        f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo",
        Request.SerializeToString,
        Response.FromString,
    )
    requests = [
        Request(list_services=""),
        Request(file_containing_symbol="rulekeeper.v1.RulesService.NewGame"),
        Request(all_extension_numbers_of_type="google.protobuf.MethodOptions"),
        Request(file_by_filename="nothing.proto"),
    ]
    services, files, extensions, missing = [r async for r in call(requests, metadata=api.metadata)]

    assert "rulekeeper.v1.TableService" in [s.name for s in services.list_services_response.service]
    file = FileDescriptorProto.FromString(files.file_descriptor_response.file_descriptor_proto[0])
    assert "The stateless referee" in str(file.source_code_info)
    assert 72295728 in extensions.all_extension_numbers_response.extension_number
    assert missing.error_response.error_code == 5


async def test_health_checks_need_no_credential(api, http):
    health = health_pb2_grpc.HealthStub(api.channel)
    for service in ("", "rulekeeper.v1.RulesService", "rulekeeper.v1.TableService"):
        reply = await health.Check(health_pb2.HealthCheckRequest(service=service))
        assert reply.status == reply.SERVING
    for path in ("/healthz", "/readyz"):
        assert (await http.get(path, headers={"authorization": ""})).status_code == 200


@pytest.mark.parametrize(
    ("symbol", "comment"),
    [
        ("rulekeeper.v1.TableService", "// Plays one move."),
        ("rulekeeper.v1.PlayMoveRequest", "// The version that the player saw."),
        ("rulekeeper.games.lits.v1.View", "// The board as ten rows"),
        ("grpc.reflection.v1.ServerReflection", "rpc ServerReflectionInfo"),
    ],
)
def test_grpcurl_describe_is_the_manual(server, symbol, comment):
    assert comment in server.grpcurl("describe", symbol)


def test_the_index_brings_the_files_that_no_service_imports(server, tmp_path):
    saved = tmp_path / "api.binpb"
    describe = ("-plaintext", "-protoset-out", saved, server.grpc, "describe", "rulekeeper.Index")
    subprocess.run([program("grpcurl"), *describe], check=True, capture_output=True)

    names = {file.name for file in FileDescriptorSet.FromString(saved.read_bytes()).file}
    ours = {path.relative_to(ROOT / "proto").as_posix() for path in ROOT.glob("proto/**/*.proto")}
    assert all("/storage/" in name for name in ours - names)
    assert "google/rpc/error_details.proto" in names
