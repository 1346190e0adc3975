"""Copies of the project's source, to build and install as a user would."""

import shutil
import subprocess

from harness.programs import ROOT, program

FIRST_RELEASE = "5ba90b2"


def fresh_copy(folder):
    """The project's own files as they are now, with nothing generated."""
    command = [program("git"), "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(command, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def released(path, folder):
    """Copy a part of the first release out of the repository's history."""
    archive = subprocess.check_output([program("git"), "archive", FIRST_RELEASE, path], cwd=ROOT)
    subprocess.run([program("tar"), "-x"], input=archive, cwd=folder, check=True)
    return folder / path
