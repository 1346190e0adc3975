"""Builds PlayTable's instructions as a user of the Python client does."""

from rulekeeper_client import messages as m


def play(table_id, move, tag="", **fields):
    request = m.PlayMoveRequest(table_id=table_id, move=m.Move(notation=move), **fields)
    return m.Instruction(tag=tag, play=request)


def subscribe(table_id, tag="", **fields):
    return m.Instruction(tag=tag, subscribe=m.WatchTableRequest(table_id=table_id, **fields))


def unsubscribe(table_id):
    return m.Instruction(unsubscribe=m.Unsubscribe(table_id=table_id))
