"""`rulekeeper protos`: the .proto files from which clients generate their stubs."""

from rulekeeper.cli.protos.command import protos

__all__ = ["protos"]
