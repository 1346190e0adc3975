"""Builds real images with buildah, which needs no daemon.

No image is pulled. The base is an empty root, over which each step mounts this machine's programs.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from harness.programs import program

BASE = "localhost/base"
_MOUNTED = ("/usr", sys.base_prefix, "/etc/ssl", "/etc/alternatives", "/etc/ld.so.cache")
_ROOT_FOLDERS = ("bin", "sbin", "lib", "lib64")


class Builder:
    def __init__(self, folder: Path) -> None:
        if os.geteuid() != 0:
            pytest.skip("building an image in a chroot needs root")
        self._folder = folder
        self._mounted = [Path(each) for each in _MOUNTED if Path(each).exists()]
        self._policy = folder / "policy.json"
        self._policy.write_text('{"default": [{"type": "insecureAcceptAnything"}]}')
        self._make_base()

    def build(self, context: Path, tag: str, **arguments: str) -> subprocess.CompletedProcess:
        flags = [f"--volume={path}:{path}:ro" for path in self._mounted]
        flags += [f"--build-arg={name}={value}" for name, value in arguments.items()]
        flags += ["--isolation=chroot", "--pull=never", f"--signature-policy={self._policy}"]
        return self._buildah("build", *flags, f"--tag={tag}", context, check=False)

    def root_of(self, tag: str) -> Path:
        container = self._buildah("from", f"--signature-policy={self._policy}", tag).stdout.strip()
        return Path(self._buildah("mount", container).stdout.strip())

    def user_of(self, tag: str) -> str:
        return self._buildah("inspect", "--format={{.OCIv1.Config.User}}", tag).stdout.strip()

    def _make_base(self) -> None:
        container = self._buildah("from", "scratch").stdout.strip()
        root = Path(self._buildah("mount", container).stdout.strip())
        for name in _ROOT_FOLDERS:
            if (folder := Path("/", name)).is_symlink():
                (root / name).symlink_to(folder.readlink())
            elif folder.exists():
                self._mounted.append(folder)
        (root / "etc").mkdir(exist_ok=True)
        (root / "etc/passwd").write_text("root:x:0:0::/root:/bin/sh\n")
        (root / "etc/group").write_text("root:x:0:\n")
        (root / "tmp").mkdir()
        (root / "tmp").chmod(0o1777)
        # The machine's Python may lie in a home folder, which must be open to the image's user.
        (root / Path(sys.base_prefix).relative_to("/")).mkdir(parents=True, exist_ok=True)

        variables = {name: value for name, value in os.environ.items() if name.startswith("PIP_")}
        variables["PATH"] = f"{sys.base_prefix}/bin:{os.defpath}"
        self._buildah("config", *(f"--env={k}={v}" for k, v in variables.items()), container)
        self._buildah("commit", f"--signature-policy={self._policy}", container, BASE)

    def _buildah(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess:
        storage = [f"--root={self._folder / 'store'}", f"--runroot={self._folder / 'run'}"]
        command = [program("buildah"), *storage, "--storage-driver=vfs", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done
