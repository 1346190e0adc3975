"""Answers VerifyRecord."""

from rulekeeper.api.errors import write_refusal
from rulekeeper.engine.catalogue import Voice
from rulekeeper.engine.reasons import MISSING_FIELD
from rulekeeper.engine.refusals import Kind
from rulekeeper.engine.registry import Registry
from rulekeeper.records.parser import read_record
from rulekeeper.records.record import RecordError
from rulekeeper.records.replay import replay_steps, start_replay
from rulekeeper.records.writer import write_record
from rulekeeper.v1.rules_pb2 import VerifyRecordResponse


def verdict_on(registry: Registry, text: str, voice: Voice) -> VerifyRecordResponse:
    if not text:
        raise MISSING_FIELD(field="record")
    try:
        record = read_record(text)
        sheet = start_replay(registry, record)
    except RecordError as error:
        raise error.refusal.noting(line=error.line) from None

    response = VerifyRecordResponse()
    try:
        replay_steps(sheet, record)
    except RecordError as error:
        if error.refusal.reason.kind is not Kind.ILLEGAL:
            raise error.refusal.noting(line=error.line) from None
        response.line = error.line
        write_refusal(response.refusal, error.refusal, voice)
    else:
        response.valid = True
        response.record = write_record(sheet.record())

    sheet.first_match.write_state(response.initial_state)
    sheet.match.write_state(response.state)
    sheet.write_status(response.status, voice)
    for move in sheet.moves:
        response.moves.add(seat=move.seat, notation=move.notation)
    return response
