import grpc
import httpx
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from harness.programs import WAIT_TIMEOUT
from tests.support.replicas import API_KEY, Replica

SPARE_MEMORY = 256 * 2**20
CPU_SECONDS = 120


@pytest.fixture(scope="module")
def capped_replica(tmp_path_factory):
    """A real server, which the kernel stops from growing by more than SPARE_MEMORY."""
    # The limit on a token's time would otherwise be reached before those that are under test.
    settings = {"api_keys": API_KEY, "token_cpu_limit": 1000}
    with Replica(tmp_path_factory.mktemp("capped"), **settings) as replica:
        process = psutil.Process(replica.process.pid)
        memory = process.memory_info().data + SPARE_MEMORY
        process.rlimit(psutil.RLIMIT_DATA, (memory, memory))
        process.rlimit(psutil.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        yield replica


@pytest.fixture
def capped(capped_replica):
    """After each test the server has to be healthy on both ports, with no error in its log."""
    earlier = len(capped_replica.log)
    yield capped_replica
    assert httpx.get(f"{capped_replica.http}/readyz", timeout=WAIT_TIMEOUT).text == "ok\n"
    with grpc.insecure_channel(capped_replica.grpc) as channel:
        check = health_pb2_grpc.HealthStub(channel).Check
        health = check(health_pb2.HealthCheckRequest(), timeout=WAIT_TIMEOUT)
    assert health.status == health.SERVING
    assert [line for line in capped_replica.log[earlier:] if line["level"] == "error"] == []


@pytest.fixture
async def api(capped):
    async with capped.api() as api:
        yield api


@pytest.fixture
async def http(capped):
    headers = {"authorization": f"Bearer {API_KEY}"}
    async with httpx.AsyncClient(
        base_url=capped.http, headers=headers, timeout=WAIT_TIMEOUT
    ) as client:
        yield client
