"""What is shipped and documented is what the tests run against."""

import pytest
import yaml

from harness.programs import ROOT
from tests.helm.chart import CHART

PINS = dict(
    line.split("=")
    for line in (ROOT / "scripts/conda-pins").read_text().splitlines()
    if not line.startswith("#")
)


def test_the_chart_and_the_compose_file_ship_the_redis_that_is_pinned():
    chart = yaml.safe_load((CHART / "values.yaml").read_text())["redis"]["image"]
    compose = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["redis"]["image"]
    pinned = f"redis:{PINS['redis-server']}-alpine"
    assert f"{chart['repository']}:{chart['tag']}" == compose == pinned


def test_the_tests_run_against_the_redis_that_is_pinned(shared_redis):
    """One's own Redis on PATH will do for the other tests. In CI, a skip fails."""
    running = shared_redis.client.info("server")["redis_version"]
    if not running.startswith(f"{PINS['redis-server']}."):
        pytest.skip(f"Redis is {running}, but {PINS['redis-server']} is shipped")


@pytest.mark.parametrize(
    ("page", "name", "package"),
    [
        ("redis.md", "Redis", "redis-server"),
        ("kubernetes.md", "Helm", "kubernetes-helm"),
        ("kubernetes.md", "Kubernetes", "kubernetes-server"),
    ],
)
def test_the_docs_name_the_version_that_is_pinned(page, name, package):
    assert f"{name} {PINS[package]}" in " ".join((ROOT / "docs" / page).read_text().split())
