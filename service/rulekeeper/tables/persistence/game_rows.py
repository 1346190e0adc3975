"""Describes an archived table for people who query the database."""

from datetime import UTC, datetime

from rulekeeper.storage.v1.tables_pb2 import TableRecord
from rulekeeper.store.interface import GameRow
from rulekeeper.tables.model.state import seats_of
from rulekeeper.v1.tables_pb2 import EndReason


def row_of(data: TableRecord) -> GameRow:
    moment = data.moment
    player_ids = moment.roster.player_ids
    return GameRow(
        id=data.id,
        game=moment.state.game,
        create_time=datetime.fromtimestamp(data.create_time / 1000, UTC),
        end_time=datetime.fromtimestamp(moment.update_time / 1000, UTC),
        end_reason=EndReason.Name(moment.end_reason).removeprefix("END_REASON_").lower(),
        moves=moment.move_count,
        player_ids=[player_id or None for player_id in player_ids],
        bots=[moment.bots.get(seat) for seat in seats_of(moment)],
        winning_seats=list(moment.winners),
        winner_ids=[player_ids[seat - 1] for seat in moment.winners if player_ids[seat - 1]],
        labels=dict(data.labels),
    )
