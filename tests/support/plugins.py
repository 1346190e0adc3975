"""Plug-in games for tests: built as an author would build them, or changed in one place."""

import shutil
import subprocess
import sys

import pytest

from harness.programs import ROOT
from tests.support.replicas import Replica, environment


def changed(game_class, **changes):
    """A game like the given one, but for these attributes."""
    return type("Changed", (game_class,), {"__module__": game_class.__module__, **changes})()


class Plugin:
    """A game's package, installed in a folder of its own."""

    def __init__(self, folder, source):
        self.folder, self.source, self.site = folder, source, folder / "site"
        offline = ["--no-deps", "--no-index", "--no-build-isolation"]
        pip = [sys.executable, "-m", "pip", "install", "--quiet", *offline]
        subprocess.run([*pip, "--target", self.site, source], check=True)

    @classmethod
    def example(cls, folder, name):
        generated = shutil.ignore_patterns("*_pb2*")
        return cls(
            folder, shutil.copytree(ROOT / "examples" / name, folder / name, ignore=generated)
        )

    def run(self, *command, typed="", exit_code=0):
        variables = environment() | {"PYTHONPATH": str(self.site), "LANGUAGE": "en"}
        done = subprocess.run(
            command, cwd=self.folder, env=variables, input=typed, capture_output=True, text=True
        )
        assert done.returncode == exit_code, done.stdout + done.stderr
        return done.stdout + done.stderr

    def pytest(self):
        return self.run(sys.executable, "-m", "pytest", self.source / "tests")

    def replica(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONPATH", str(self.site))
            return Replica(self.folder)
