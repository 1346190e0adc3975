"""Follows a section of docs/other-languages.md as its reader would."""

import os
import re
from pathlib import Path

from harness.programs import ROOT, program
from harness.replicas import RULEKEEPER
from tests.clients.examples import run, with_addresses

GUIDE = (ROOT / "docs/other-languages.md").read_text("utf-8")
PROGRAMS = Path(__file__).with_name("programs")

_SAVED_FILE = re.compile(r"Save\s+(?:this|it)\s+as\s+`(\S+)`.*?```\w+\n(.*?)```", re.DOTALL)


class Section:
    """The text from a heading to the next. It has files to save, and `sh` blocks to run."""

    def __init__(self, title, server):
        [text] = re.findall(rf"^##+ {title}\n(.*?)(?=^##|\Z)", GUIDE, re.DOTALL | re.MULTILINE)
        self.text = with_addresses(text, server)
        self.files = dict(_SAVED_FILE.findall(self.text))
        self.code = "".join(self.files.values())
        self.script = "".join(re.findall(r"```sh\n(.*?)```", self.text, re.DOTALL))

    def save(self, folder):
        for name, source in self.files.items():
            (folder / name).write_text(source, "utf-8")

    def follow(self, folder, *programs):
        self.save(folder)
        return shell(self.script, folder, *programs)


def shell(script, folder, *programs):
    """Run a script with these programs on its PATH. Go is told to download nothing."""
    folders = [RULEKEEPER.parent, *map(_folder_of, programs)]
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    variables = {"PATH": path, "GOPROXY": "off", "JAVA_TOOL_OPTIONS": quick_start}
    return run(program("bash"), "-euc", script, folder=folder, **variables)


def _folder_of(name):
    found = Path(program(name))
    # Only the `java` beside the real `javac` is sure to run a source file.
    return (found.resolve() if name == "javac" else found).parent
