"""The seats' Fischer clocks. They are stored numbers and not timers, so they survive a restart."""

from rulekeeper.storage.v1.tables_pb2 import Moment
from rulekeeper.tables.model.state import people_to_move

MIN_BANK_AFTER_GRANTED_UNDO_MS = 1000


def running(moment: Moment) -> list[int]:
    """The seats whose time is running down."""
    if not moment.time_left_ms:
        return []
    return [seat for seat in people_to_move(moment) if moment.time_left_ms[seat - 1] > 0]


def next_deadline(moment: Moment) -> int | None:
    """The service time at which the first running clock runs out."""
    left = [moment.time_left_ms[seat - 1] for seat in running(moment)]
    return moment.service_ms + min(left) if left else None


def project(moment: Moment, service_ms: int) -> None:
    """Bring a copy's clocks up to a service time, but let none run out.

    Only a commit does that. Until then, an outage could still give the seat its last moments back.
    """
    elapsed = max(0, service_ms - moment.service_ms)
    for seat in running(moment):
        moment.time_left_ms[seat - 1] = max(1, moment.time_left_ms[seat - 1] - elapsed)


def charge(moment: Moment, service_ms: int) -> list[int]:
    """Charge the running clocks up to a service time, and return the seats that ran out."""
    # Two replicas' readings of the store's clock may differ a little.
    elapsed = max(0, service_ms - moment.service_ms)
    moment.service_ms += elapsed
    ran_out = []
    for seat in running(moment):
        moment.time_left_ms[seat - 1] = max(0, moment.time_left_ms[seat - 1] - elapsed)
        if not moment.time_left_ms[seat - 1]:
            ran_out.append(seat)
            mark_late(moment, seat)
    return ran_out


def mark_late(moment: Moment, seat: int) -> None:
    if seat not in moment.late:
        moment.late.append(seat)


def earning_increment(before: Moment, mover: int, *, closed_decision: bool) -> list[int]:
    """The seats that a move pays. One whose vote was not needed was charged, so it is paid too."""
    return [seat for seat in people_to_move(before) if seat == mover or closed_decision]


def add_increment(moment: Moment, seat: int, increment_ms: int, max_bank_ms: int) -> None:
    left = moment.time_left_ms[seat - 1] + increment_ms
    moment.time_left_ms[seat - 1] = min(left, max_bank_ms or left)


def increment_paid(before: Moment, after: Moment, seat: int, increment_ms: int) -> int:
    """What one move added to the bank of a seat that was to move, which a cap may have cut."""
    charged = max(0, before.time_left_ms[seat - 1] - (after.service_ms - before.service_ms))
    # The time that the move spent waiting here was not charged, and is no increment.
    return min(after.time_left_ms[seat - 1] - charged, increment_ms)


def restore(moment: Moment, earlier: Moment, seat: int) -> None:
    """Put a seat's clock back as it was, along with whether it had ever run out."""
    moment.time_left_ms[seat - 1] = earlier.time_left_ms[seat - 1]
    if seat in moment.late and seat not in earlier.late:
        moment.late.remove(seat)


def stop_at(moment: Moment, opening: Moment, seat: int, service_ms: int) -> None:
    """Charge a seat only from a decision's opening until a time, if it has been charged more."""
    left = opening.time_left_ms[seat - 1] - max(0, service_ms - opening.service_ms)
    if left > moment.time_left_ms[seat - 1]:
        restore(moment, opening, seat)
        moment.time_left_ms[seat - 1] = left


def deduct(moment: Moment, seat: int, ms: int, floor_ms: int) -> None:
    """Take time from a seat, but not below the floor. The floor never adds time."""
    left = moment.time_left_ms[seat - 1]
    moment.time_left_ms[seat - 1] = max(left - ms, min(left, floor_ms))
