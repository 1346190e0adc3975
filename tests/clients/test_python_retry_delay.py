"""The Python clients, when the server asks them to wait."""

from types import SimpleNamespace

import pytest
from google.rpc import code_pb2, error_details_pb2, status_pb2

from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper_client import RefusedError, UnavailableError, play_state, retrying
from rulekeeper_client import messages as m
from rulekeeper_client.cursors import FeedCursor, TableCursor
from rulekeeper_client.errors import from_status
from rulekeeper_client.rpc import Rpc
from tests.clients.instructions import play, subscribe
from tests.support.replicas import Replica
from tests.support.tables import LITS

LOST = UnavailableError("UNAVAILABLE", "")


def overloaded(seconds):
    status = status_pb2.Status(code=code_pb2.RESOURCE_EXHAUSTED)
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason="OVERLOADED"))
    status.details.add().Pack(error_details_pb2.RetryInfo(retry_delay={"seconds": seconds}))
    return status


def attempts(timeout):
    rpc = Rpc("/", m.PlayMoveResponse, only_reads=False)
    return retrying.Attempts(rpc, m.PlayMoveRequest().to_pb(), timeout=timeout, retries=8)


async def test_a_throttled_call_says_how_long_to_wait_and_is_retried(connect, tmp_path):
    with Replica(tmp_path, token_rate_limit=2) as replica:
        created = await connect(replica.grpc).create_table(**LITS)
        token = created.seat_tokens[0].token
        hasty, patient = (connect(replica.grpc, token=token, retries=n) for n in (0, 1))

        async def use_up_the_allowance():
            for _ in range(500):
                await hasty.get_table(created.table.id)

        with pytest.raises(RefusedError, match="TOO_MANY_CALLS") as caught:
            await use_up_the_allowance()
        assert 0 < caught.value.retry_delay <= 0.5
        assert (await patient.get_table(created.table.id)).table.version == 1


def test_a_call_waits_for_the_delay_only_if_its_deadline_allows():
    assert attempts(timeout=3600).pause_after(from_status(overloaded(60))) == 60
    with pytest.raises(RefusedError) as caught:
        attempts(timeout=30).pause_after(from_status(overloaded(60)))
    assert caught.value.retry_delay == 60


def test_a_change_that_may_have_landed_still_reports_the_delay():
    tries = attempts(timeout=3600)
    tries.pause_after(UnavailableError("UNAVAILABLE", ""))
    with pytest.raises(UnavailableError) as caught:
        tries.pause_after(from_status(overloaded(7200)))
    assert caught.value.retry_delay == 7200


def test_every_kind_of_stream_waits_for_the_delay_before_it_resumes():
    table, feed = TableCursor(pb.WatchTableRequest()), FeedCursor(pb.WatchChangesRequest())
    for stream in (table, feed, play_state.PlayState()):
        assert stream.pause_after(from_status(overloaded(60))) == 60


@pytest.mark.parametrize("instruction", [play("a", "1"), subscribe("a")], ids=["play", "subscribe"])
def test_an_instruction_waits_for_its_delay_even_on_a_new_stream(monkeypatch, instruction):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(play_state, "time", clock)
    state = play_state.PlayState()
    state.submit(m.PlayTableRequest(instructions=[instruction]).to_pb())
    batch = state.take_batch()
    [sent] = pb.PlayTableRequest.FromString(batch).instructions
    refusal = pb.PlayTableResponse(replies=[pb.Reply(tag=sent.tag, error=overloaded(60))])
    assert not state.receive(refusal.SerializeToString()).replies
    assert state.seconds_to_next_retry == 60

    state.pause_after(LOST)
    assert state.take_batch() == b""
    clock.monotonic = lambda: 60
    assert state.take_batch() == batch
