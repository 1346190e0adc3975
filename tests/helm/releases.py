"""Installs the chart on the control plane, and uses the release."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.helm.chart import CHART


def release(namespace, verb, values=None, *flags, chart=CHART):
    """Install or upgrade with no warning of any kind, and return the notes."""
    flags = flags or (["--reset-values"] if verb == "upgrade" else [])
    done = namespace.helm(verb, "rulekeeper", chart, *flags, values=values)
    assert done.stderr == ""
    return done.stdout


def pass_helm_test(node, image=None):
    """Return the pod's log."""
    with ThreadPoolExecutor() as threads:
        testing = threads.submit(node.namespace.helm, "test", "rulekeeper", "--timeout=2m")
        spec = node.namespace.pod("test")
        pod = node.start(spec, image)
        node.namespace.report_phase(spec, "Failed" if pod.exit_code() else "Succeeded")
        assert pod.exit_code() == 0, pod.output
        assert testing.result().stderr == ""
    return pod.output


def key_of(server):
    """The last key in its file."""
    keys = server.execute("cat", server.variables["RULEKEEPER_API_KEYS_FILE"]).stdout.decode()
    return keys.replace(",", " ").split()[-1]


def call(node, server, path, *flags, scheme="http", key=None):
    key = key or key_of(server)
    url = f"{scheme}://127.0.0.1:8080{path}"
    return json.loads(node.fetch(url, "-H", f"authorization: Bearer {key}", *flags).stdout or "{}")
