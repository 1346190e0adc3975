"""The seats' clocks. They are only numbers in a moment, so they need no timer to survive."""

from rulekeeper.storage.v1.tables_pb2 import Moment
from rulekeeper.tables.moments import players_due


def running(moment: Moment) -> list[int]:
    """The seats whose time is running down."""
    if not moment.time_left_ms:
        return []
    return [seat for seat in players_due(moment) if moment.time_left_ms[seat - 1] > 0]


def next_deadline(moment: Moment) -> int | None:
    """The service time at which the first running clock runs out."""
    left = [moment.time_left_ms[seat - 1] for seat in running(moment)]
    return moment.service_ms + min(left) if left else None


def read_ahead(moment: Moment, service_ms: int) -> None:
    """Bring a copy's clocks up to a service time, but let none run out.

    Only a commit does that. Until then, an outage could still give the seat its last moments back.
    """
    elapsed = max(0, service_ms - moment.service_ms)
    for seat in running(moment):
        moment.time_left_ms[seat - 1] = max(1, moment.time_left_ms[seat - 1] - elapsed)


def wind_on(moment: Moment, service_ms: int) -> list[int]:
    """Charge the running clocks up to a service time, and return the seats that ran out."""
    # Another replica's wall clock may be a little ahead of this one's.
    elapsed = max(0, service_ms - moment.service_ms)
    moment.service_ms += elapsed
    ran_out = []
    for seat in running(moment):
        moment.time_left_ms[seat - 1] = max(0, moment.time_left_ms[seat - 1] - elapsed)
        if not moment.time_left_ms[seat - 1]:
            ran_out.append(seat)
            if seat not in moment.late:
                moment.late.append(seat)
    return ran_out
