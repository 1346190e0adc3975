"""Stands in for a kubelet: runs a pod from the API server with no change to its spec.

A pod gets its own command, arguments, variables and volumes, a user id that is not root, and a
read-only root. This machine's programs take the place of its image. Pods share one private
network, in which every Service's name leads to loopback. A claim is a folder that its pods share.
Init containers run first. Sidecars do not run.
"""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from base64 import b64decode
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from harness.programs import ROOT, program, wait_for
from harness.relay import Relay

FROM_THE_MACHINE = (
    *("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"),
    sys.base_prefix,
)
"""What stands in for a base image."""

_SEND_A_LISTENER = """
import socket, sys
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
socket.send_fds(socket.socket(fileno=0), [b"."], [listener.fileno()])
"""


class _Bridge(Relay):
    """A relay whose listener is on another network."""

    def __init__(self, listener, target):
        super().__init__(target)
        self._listener.close()
        self._listener = listener


class Node(ExitStack):
    def __init__(self, namespace, folder):
        super().__init__()
        self.namespace = namespace
        self.folder = folder

    def __enter__(self):
        command = [program("bwrap"), "--die-with-parent", "--unshare-user", "--unshare-net"]
        command += ["--uid", "0", "--dev-bind", "/", "/", "sh", "-c", "echo $$; exec cat"]
        holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.enter_context(holder)
        if not (pid := holder.stdout.readline().strip()):
            pytest.skip("this machine does not allow user namespaces")
        self.enter = [program("nsenter"), "-t", pid, "--user", "--net", "--preserve-credentials"]
        return self

    def run(self, *command, **options):
        """Run a client on the pods' network."""
        return subprocess.run([*self.enter, *command], capture_output=True, text=True, **options)

    def fetch(self, url, *flags):
        return self.run(program("curl"), "-sk", "--noproxy", "*", "--fail", *flags, url)

    def forward(self, port):
        """Let the pods reach one loopback port of this machine, under the same number."""
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self.run(sys.executable, "-c", _SEND_A_LISTENER, str(port), stdin=theirs, check=True)
            _, (listener,), _, _ = socket.recv_fds(ours, 1, 1)
        self.enter_context(_Bridge(socket.socket(fileno=listener), f"127.0.0.1:{port}"))

    def claim(self, name):
        self.namespace.get(f"persistentvolumeclaims/{name}")
        folder = self.folder / "claims" / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def start(self, spec, image=None):
        """`image` is the root of a built image, whose /opt/rulekeeper replaces this checkout."""
        for container in spec["spec"].get("initContainers", []):
            if "restartPolicy" not in container:
                step = Pod(self, spec, container, image)
                assert step.exit_code() == 0, step.output
        pod = Pod(self, spec, spec["spec"]["containers"][0], image)
        self.callback(pod.kill)
        return pod


class Pod:
    def __init__(self, node, pod, container, image):
        self._node = node
        self._spec = pod["spec"]
        self._container = container
        assert not self._spec["enableServiceLinks"]
        assert self._container["securityContext"]["readOnlyRootFilesystem"]
        self._folder = node.folder / pod["metadata"]["uid"]
        self._folder.mkdir(exist_ok=True)
        self.variables = {}
        for source in container.get("envFrom", []):
            self.variables |= self._config_map(source["configMapRef"]["name"])
        self.variables |= filter(None, map(self._variable, container.get("env", [])))
        self._sandbox = self._build_sandbox(image)

        entry_point = json.loads(
            re.findall("ENTRYPOINT (.*)", (ROOT / "Dockerfile").read_text())[0]
        )
        words = [*self._container.get("command", entry_point), *self._container["args"]]
        words = [re.sub(r"\$\((\w+)\)", lambda name: self.variables[name[1]], w) for w in words]
        with (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen([*self._sandbox, *words], stdout=log, stderr=log)

    @property
    def output(self):
        return (self._folder / "log").read_text()

    def execute(self, *command):
        return subprocess.run([*self._sandbox, *command], capture_output=True)

    def passes(self, name):
        assert self._process.poll() is None, self.output
        probe = self._container[name]
        if "exec" in probe:
            return self.execute(*probe["exec"]["command"]).returncode == 0
        if "tcpSocket" in probe:
            dial = f"exec 3<>/dev/tcp/127.0.0.1/{self._port(probe['tcpSocket'])}"
            return self._node.run("bash", "-c", dial).returncode == 0
        get = probe["httpGet"]
        # Not 127.0.0.1, since a kubelet cannot reach a server that listens only there.
        url = f"{get['scheme']}://127.0.0.2:{self._port(get)}{get['path']}"
        return self._node.fetch(url).returncode == 0

    def become_ready(self):
        for name in "startupProbe", "readinessProbe", "livenessProbe":
            if name in self._container:
                wait_for(lambda name=name: self.passes(name), name)
        return self

    def sync_volumes(self):
        for volume in self._spec["volumes"]:
            self._fill(volume)

    def terminate(self):
        psutil.Process(self._process.pid).children()[0].send_signal(signal.SIGTERM)

    def exit_code(self):
        return self._process.wait(self._spec["terminationGracePeriodSeconds"])

    def kill(self):
        self._process.kill()
        self._process.wait()

    def _port(self, probe):
        return next(
            p["containerPort"] for p in self._container["ports"] if p["name"] == probe["port"]
        )

    def _config_map(self, name):
        return self._node.namespace.get(f"configmaps/{name}")["data"]

    def _secret(self, name):
        entries = self._node.namespace.get(f"secrets/{name}")["data"]
        return {key: b64decode(value).decode() for key, value in entries.items()}

    def _variable(self, variable):
        if "value" in variable:
            return variable["name"], variable["value"]
        source = variable["valueFrom"]["secretKeyRef"]
        entries = self._secret(source["name"])
        if source.get("optional") and source["key"] not in entries:
            return None
        return variable["name"], entries[source["key"]]

    def _build_sandbox(self, image):
        namespace = self._node.namespace
        names = [service["metadata"]["name"] for service in namespace.get("services")["items"]]
        (self._folder / "hosts").write_text(f"127.0.0.1 localhost {' '.join(names)}\n")
        redis = [Path(program(name)).resolve().parent for name in ("redis-server", "redis-cli")]
        scripts = "/opt/rulekeeper/bin" if image else Path(sys.executable).parent
        path = os.pathsep.join(map(str, [scripts, *redis, os.defpath]))

        command = [*self._node.enter, program("bwrap"), "--die-with-parent", "--clearenv"]
        command += ["--unshare-user", "--uid", str(self._spec["securityContext"]["runAsUser"])]
        command += ["--unshare-pid", "--as-pid-1", "--dev", "/dev", "--ro-bind", "/proc", "/proc"]
        command += ["--ro-bind", self._folder / "hosts", "/etc/hosts", "--chdir", "/"]
        volumes = {volume["name"]: volume for volume in self._spec.get("volumes", [])}
        for mount in self._container.get("volumeMounts", []):
            bind = "--ro-bind" if mount.get("readOnly") else "--bind"
            command += [bind, self._fill(volumes[mount["name"]]), mount["mountPath"]]
        checkout = [] if image else [sys.prefix, ROOT]
        for place in *FROM_THE_MACHINE, *checkout, redis[0].parent:
            command += ["--ro-bind-try", place, place]
        if image:
            command += ["--ro-bind", image / "opt/rulekeeper", "/opt/rulekeeper"]
        for name, value in {"PATH": path, **self.variables}.items():
            command += ["--setenv", name, value]
        return [*command, "--remount-ro", "/"]

    def _fill(self, volume):
        """Lay a volume out as a kubelet does, with each file behind two links, and update it."""
        if source := volume.get("persistentVolumeClaim"):
            return self._node.claim(source["claimName"])
        folder = self._folder / volume["name"]
        folder.mkdir(exist_ok=True)
        files = {}
        if source := volume.get("configMap"):
            files = self._config_map(source["name"])
        elif source := volume.get("secret"):
            files = self._secret(source["secretName"])
            if "items" in source:
                files = {item["path"]: files[item["key"]] for item in source["items"]}
        if files:
            version = folder / f"..{os.urandom(4).hex()}"
            version.mkdir()
            for name, text in files.items():
                (version / name).write_text(text)
                if not (folder / name).is_symlink():
                    (folder / name).symlink_to(f"..data/{name}")
            (folder / "..next").symlink_to(version.name)
            (folder / "..next").replace(folder / "..data")
        return folder
