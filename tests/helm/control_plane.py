"""A real Kubernetes control plane on loopback: etcd, the API server and the controllers."""

import json
import os
import secrets
import ssl
import subprocess
from contextlib import ExitStack, contextmanager

import httpx
import trustme

from harness.programs import WAIT_TIMEOUT, free_port, program, wait_for
from tests.helm.chart import helm

GATEWAY_API = "gateway.networking.k8s.io"


class Cluster:
    """It has no nodes, so its pods are admitted and stay pending."""

    def __init__(self, kubeconfig, http):
        self.kubeconfig = kubeconfig
        self.http = http
        self.environment = os.environ | {"KUBECONFIG": str(kubeconfig)}

    def create(self, path, name, *, labels=None, **fields):
        body = {"metadata": {"name": name, "labels": labels}, **fields}
        response = self.http.post(path, json=body)
        assert response.is_success, response.text

    def add_schemaless_kind(self, group, kind, scope="Namespaced", version="v1"):
        plural = f"{kind.lower()}s".replace("policys", "policies").replace("classs", "classes")
        schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
        served = {"name": version, "served": True, "storage": True, "subresources": {"status": {}}}
        definition = {
            "metadata": {
                "name": f"{plural}.{group}",
                "annotations": {"api-approved.kubernetes.io": "unapproved, for tests"},
            },
            "spec": {
                "group": group,
                "scope": scope,
                "names": {"kind": kind, "plural": plural},
                "versions": [served | {"schema": {"openAPIV3Schema": schema}}],
            },
        }
        path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
        self.http.post(path, json=definition).raise_for_status()
        wait_for(lambda: self.http.get(f"/apis/{group}/{version}/{plural}").is_success, kind)

    def namespace(self, name):
        modes = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        self.create("/api/v1/namespaces", name, labels=modes)
        return Namespace(self, name)


class Namespace:
    def __init__(self, cluster, name):
        self.cluster = cluster
        self.name = name
        self.path = f"/api/v1/namespaces/{name}"

    def helm(self, *arguments, **options):
        return helm("-n", self.name, *arguments, kubeconfig=self.cluster.kubeconfig, **options)

    def kubectl(self, *arguments, **options):
        cache = self.cluster.kubeconfig.with_name("cache")
        command = [program("kubectl"), "-n", self.name, f"--cache-dir={cache}", *arguments]
        environment = self.cluster.environment
        done = subprocess.run(command, env=environment, capture_output=True, text=True, **options)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def get(self, what, group=None, **query):
        path = f"/apis/{group}/namespaces/{self.name}" if group else self.path
        return self.cluster.http.get(f"{path}/{what}", params=query).raise_for_status().json()

    def add_secret(self, name, entries):
        self.cluster.create(f"{self.path}/secrets", name, stringData=entries)

    def pods(self, component):
        """Newest first."""
        pods = self.get("pods", labelSelector=f"app.kubernetes.io/component={component}")["items"]
        return sorted(pods, key=lambda pod: pod["metadata"]["creationTimestamp"], reverse=True)

    def pod(self, component):
        return wait_for(lambda: self.pods(component), f"a {component} pod to be admitted")[0]

    def pod_like(self, template):
        """A pod of this template, and not of an earlier one."""
        wanted = template["metadata"]["annotations"].items()
        component = template["metadata"]["labels"]["app.kubernetes.io/component"]

        def pods():
            return [
                p for p in self.pods(component) if wanted <= p["metadata"]["annotations"].items()
            ]

        return wait_for(pods, f"a new {component} pod to be admitted")[0]

    def pod_of_job(self, name):
        def pods():
            return self.get("pods", labelSelector=f"job-name={name}")["items"]

        return wait_for(pods, f"the pod of {name} to be admitted")[0]

    def report_phase(self, pod, phase):
        self.cluster.http.patch(
            f"{self.path}/pods/{pod['metadata']['name']}/status",
            json={"status": {"phase": phase}},
            headers={"content-type": "application/merge-patch+json"},
        ).raise_for_status()


@contextmanager
def daemon(folder, name, *flags):
    with (folder / f"{name}.log").open("w") as log:
        process = subprocess.Popen([program(name), *flags], cwd=folder, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def control_plane(folder):
    authority, token = trustme.CA(), secrets.token_hex()
    leaf = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(folder / "ca.crt")
    leaf.cert_chain_pems[0].write_to_path(folder / "server.crt")
    leaf.private_key_pem.write_to_path(folder / "server.key")
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    etcd, peer, port = f"http://127.0.0.1:{free_port()}", free_port(), free_port()
    url = f"https://127.0.0.1:{port}"
    kubeconfig = _write_kubeconfig(folder, url, token)

    with ExitStack() as stack:
        stack.enter_context(
            daemon(
                folder,
                "etcd",
                f"--listen-client-urls={etcd}",
                f"--advertise-client-urls={etcd}",
                f"--listen-peer-urls=http://127.0.0.1:{peer}",
            )
        )
        api_server = stack.enter_context(
            daemon(
                folder,
                "kube-apiserver",
                f"--etcd-servers={etcd}",
                f"--secure-port={port}",
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--tls-cert-file=server.crt",
                "--tls-private-key-file=server.key",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                f"--service-account-issuer={url}",
                "--service-account-key-file=server.key",
                "--service-account-signing-key-file=server.key",
            )
        )
        http = stack.enter_context(
            httpx.Client(
                base_url=url,
                headers={"authorization": f"Bearer {token}"},
                verify=ssl.create_default_context(cafile=folder / "ca.crt"),
                trust_env=False,
                timeout=WAIT_TIMEOUT,
            )
        )

        def is_ready():
            assert api_server.poll() is None, (folder / "kube-apiserver.log").read_text()
            try:
                return http.get("/readyz").is_success
            except httpx.TransportError:
                return False

        wait_for(is_ready, "the API server")
        stack.enter_context(
            daemon(
                folder,
                "kube-controller-manager",
                f"--kubeconfig={kubeconfig}",
                "--secure-port=0",
                "--leader-elect=false",
                "--controllers=deployment,replicaset,statefulset,job,serviceaccount",
            )
        )
        yield Cluster(kubeconfig, http)


def _write_kubeconfig(folder, url, token):
    server = {"server": url, "certificate-authority": str(folder / "ca.crt")}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "test", "cluster": server}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    path = folder / "kubeconfig"
    path.write_text(json.dumps(config))
    path.chmod(0o600)
    return path
