import os

import pytest

from tests.helm.control_plane import GATEWAY_API, control_plane
from tests.helm.node import Node


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.create("/apis/scheduling.k8s.io/v1/priorityclasses", "games", value=1)
        cluster.create("/apis/node.k8s.io/v1/runtimeclasses", "sandbox", handler="sandbox")
        for kind in "ServiceMonitor", "PrometheusRule":
            cluster.add_schemaless_kind("monitoring.coreos.com", kind)
        for kind in "Gateway", "HTTPRoute", "GRPCRoute", "TLSRoute", "BackendTLSPolicy":
            cluster.add_schemaless_kind(GATEWAY_API, kind)
        cluster.add_schemaless_kind(GATEWAY_API, "GatewayClass", scope="Cluster")
        cluster.add_schemaless_kind(GATEWAY_API, "ReferenceGrant", version="v1beta1")
        yield cluster


@pytest.fixture
def namespace(cluster):
    return cluster.namespace(f"test-{os.urandom(4).hex()}")


@pytest.fixture
def node(namespace, tmp_path):
    with Node(namespace, tmp_path) as node:
        yield node
