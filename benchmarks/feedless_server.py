"""`rulekeeper serve` with the feed's writes left out, as a yardstick for what they cost."""

from unittest.mock import patch

from rulekeeper.cli.main import main

if __name__ == "__main__":
    with (
        patch("rulekeeper.tables.persistence.feed_index.add_change", lambda *_: None),
        patch("rulekeeper.tables.feed.service._UPKEEP_PERIOD_SECONDS", 1e9),
    ):
        main()
