"""A replica whose own clock is wrong harms nobody, because all time comes from the store."""

import sys
import time

import pytest

from harness.programs import eventually
from tests.support.client import refused
from tests.support.replicas import API_KEY, Replica
from tests.support.tables import MOVES, open_table

pytestmark = pytest.mark.integration

SKEWED = """#!{python}
import time
seconds, nanoseconds = time.time, time.time_ns
time.time = lambda: seconds() + {skew}
time.time_ns = lambda: nanoseconds() + {skew} * 10**9
from rulekeeper.cli.main import main
main()
"""
DAY = 24 * 3600


@pytest.mark.parametrize("skew", [40 * DAY, -40 * DAY])
async def test_clocks_tokens_and_idle_tables_keep_the_stores_time(tmp_path, empty_redis, skew):
    command = tmp_path / "skewed"
    command.write_text(SKEWED.format(python=sys.executable, skew=skew))
    command.chmod(0o755)
    settings = {"redis_url": empty_redis.url, "api_keys": API_KEY}
    with (
        Replica(tmp_path, **settings) as one,
        Replica(tmp_path, command=command, **settings) as two,
    ):
        async with one.api() as right, two.api() as wrong:
            table = await open_table(right, clock={"bank": {"seconds": DAY}})
            idle = await open_table(right)
            played = (await table.at(wrong).play(MOVES[0])).table
            assert played.update_time.seconds == pytest.approx(time.time(), abs=600)
            for issuer, checker in ((right, wrong), (wrong, right)):
                token = (await issuer.issue_player_token(player_id="ann")).token
                await checker.holding(token).list_tables(player_id="ann")

            async def both_have_swept():
                return (await table.now()).seats[1].time_left.seconds < DAY - 3

            await eventually(both_have_swept, "three seconds to pass on the clock")
            with refused("FAILED_PRECONDITION", "HAS_TIME_LEFT"):
                await table.at(wrong).expel(seat=2)
            assert min(seat.time_left.seconds for seat in (await table.now()).seats) > DAY - 600
            assert (await idle.at(wrong).now()).version == 1
