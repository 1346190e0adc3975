import pytest


@pytest.fixture(autouse=True)
def _games_are_counted_in_time(replies_wait_for_reports):
    return
