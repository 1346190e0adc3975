"""Ranks the seats of a rated table that has ended."""

from rulekeeper.storage.v1.tables_pb2 import TableRecord
from rulekeeper.tables.model.state import forfeited, seats_of
from rulekeeper.tables.model.table import Table


def changes_ratings(data: TableRecord) -> bool:
    """For a table that counts for reputation, and so has started and was not cancelled."""
    return data.rated and len(data.moved) == len(seats_of(data.moment))


def ranks_of(table: Table) -> list[int]:
    """Each seat's place, from 0: winners, then by score, and last all who did not stay.

    A player who lets a table expire on their turn has not stayed, or that would dodge a loss.
    """
    moment = table.moment
    gone = {*forfeited(moment), *table.data.absent}

    def standing(seat: int) -> tuple[int, int]:
        if seat in gone:
            return 2, 0
        return int(seat not in moment.winners), -table.match.total(seat)

    standings = list(map(standing, seats_of(moment)))
    return [sum(other < own for other in standings) for own in standings]
