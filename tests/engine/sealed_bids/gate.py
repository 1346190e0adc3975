"""Watches and steers the searches of GatedBids."""

from harness.programs import eventually
from rulekeeper.engine.registry import Registry
from tests.engine.sealed_bids.gated import GatedBids


class Gate:
    """The test's end of GatedBids."""

    def __init__(self, folder):
        self._folder = folder
        self.registry = Registry([GatedBids()])
        (folder / "begun").touch()
        self.order("")

    def order(self, orders):
        (self._folder / "orders").write_text(orders)

    @property
    def searches(self):
        """The process id of each search that has begun."""
        return [int(line) for line in (self._folder / "begun").read_text().split()]

    async def begun(self, count):
        async def enough():
            return len(self.searches) >= count

        await eventually(enough, f"{count} searches to begin")
