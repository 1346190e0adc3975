"""Generates the client's code as the server's build does, and adds the API's messages."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# `rulekeeper/__init__.py` is left out. Python then prefers the server's package to this part of
# it, even where the server is later on the path, as it is after `pip install --user`.
_MESSAGES = (
    "py.typed",
    "v1/*.py*",
    "games/__init__.py",
    "games/*/__init__.py",
    "games/*/v1/*.py*",
)


class MessagesHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if Path(self.root, "PKG-INFO").exists():
            return  # a source distribution, which has the generated code and no protos
        clone = Path(self.root).parents[1]
        runpy.run_path(str(clone / "hatch_build.py"), run_name="__main__")
        if version == "editable":
            return
        service = clone / "service"
        for pattern in _MESSAGES:
            for file in (service / "rulekeeper").glob(pattern):
                build_data["force_include"][str(file)] = file.relative_to(service).as_posix()
