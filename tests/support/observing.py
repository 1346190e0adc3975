"""Looks at a replica as Kubernetes and Prometheus do."""

import grpc
import httpx
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from harness.programs import WAIT_TIMEOUT


def get(url, *, verify=False, **options):
    return httpx.get(url, verify=verify, trust_env=False, timeout=WAIT_TIMEOUT, **options)


def web_client(base_url, **options):
    options = {"verify": False, "trust_env": False, "timeout": WAIT_TIMEOUT, **options}
    return httpx.AsyncClient(base_url=base_url, **options)


def serves(replica, service):
    with grpc.insecure_channel(replica.grpc) as channel:
        request = health_pb2.HealthCheckRequest(service=service and f"rulekeeper.v1.{service}")
        reply = health_pb2_grpc.HealthStub(channel).Check(request)
    return reply.status == reply.SERVING


def logged(replica, event, **fields):
    wanted = {"event": event, **fields}.items()
    return [line for line in replica.log if wanted <= line.items()]


def complaints(replica):
    return [line for line in replica.log if line["level"] in ("warning", "error", "critical")]


class Scrape:
    def __init__(self, replica):
        text = get(logged(replica, "serving")[0]["metrics"]).raise_for_status().text
        self.text = text
        self.families = list(text_string_to_metric_families(text))

    def total(self, name, **labels):
        return sum(
            sample.value
            for family in self.families
            for sample in family.samples
            if sample.name == f"rulekeeper_{name}" and labels.items() <= sample.labels.items()
        )
