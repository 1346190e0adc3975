"""What `play_table` does after failures that a real server cannot be made to time exactly."""

import pytest
from google.rpc import code_pb2, error_details_pb2

from rulekeeper.api.methods import MAX_REQUEST_BYTES
from rulekeeper.v1 import tables_pb2 as pb
from rulekeeper_client import RefusedError, UnavailableError, play_state
from rulekeeper_client import messages as m
from tests.clients.instructions import play, subscribe, unsubscribe

LOST = UnavailableError("UNAVAILABLE", "")


@pytest.fixture
def state(monkeypatch):
    monkeypatch.setattr(play_state, "backoff", lambda _: 0)
    return play_state.PlayState()


def send(state, *instructions):
    state.submit(m.PlayTableRequest(instructions=instructions).to_pb())
    return list(pb.PlayTableRequest.FromString(state.take_batch()).instructions)


def answer(state, sent, **outcome):
    response = pb.PlayTableResponse(replies=[pb.Reply(tag=sent.tag, **outcome)])
    return m.PlayTableResponse.from_pb(state.receive(response.SerializeToString())).replies


def refuse(state, sent, code, reason=""):
    reply = pb.Reply(error={"code": code_pb2.Code.Value(code)})
    reply.error.details.add().Pack(error_details_pb2.ErrorInfo(reason=reason))
    return answer(state, sent, error=reply.error)


def update(state, sent, etag, phase=pb.PHASE_PLAYING):
    return answer(state, sent, update={"table": {"etag": etag, "phase": phase}})


def test_a_move_waits_only_for_its_own_tables_earlier_move(state):
    first, other = send(state, play("a", "1"), play("a", "2"), play("b", "3"))
    assert other.play.table_id == "b"
    assert refuse(state, first, "RESOURCE_EXHAUSTED", "TOO_MANY_CALLS") == []
    assert send(state) == [first]
    assert refuse(state, first, "FAILED_PRECONDITION")
    assert [each.play.move.notation for each in send(state)] == ["2"]


def test_a_quiet_stream_pings_only_while_it_waits_for_something(state, monkeypatch):
    monkeypatch.setattr(play_state, "PING_SECONDS", 0)
    assert (state.take_request(), state.seconds_to_next_send) == (None, None)
    [move] = send(state, play("a", "1"))
    assert (state.take_request(), state.seconds_to_next_send) == (b"", 0)
    answer(state, move, accepted={"version": 2})
    assert (state.take_request(), state.seconds_to_next_send) == (None, None)


def test_a_move_that_may_have_landed_is_not_answered_as_refused_at_the_door(state):
    [move] = send(state, play("a", "1"))
    refuse(state, move, "UNAVAILABLE")
    send(state)
    [reply] = refuse(state, move, "UNAUTHENTICATED", "BAD_CREDENTIAL")
    assert isinstance(reply.error, UnavailableError)
    assert reply.error.reason == "BAD_CREDENTIAL"


def test_a_throttled_stream_is_opened_again_although_a_move_is_in_doubt(state):
    sent = send(state, play("a", "1"))
    state.pause_after(LOST)
    assert state.pause_after(RefusedError("RESOURCE_EXHAUSTED", "", "TOO_MANY_CALLS"))
    assert send(state) == sent


def test_a_dry_run_is_never_in_doubt(state):
    send(state, play("a", "1", validate_only=True))
    state.pause_after(LOST)
    with pytest.raises(RefusedError):
        state.pause_after(RefusedError("UNAUTHENTICATED", ""))


def test_only_a_subscription_that_was_live_waits_for_the_limit_on_streams(state):
    live, new = send(state, subscribe("a"), subscribe("b"))
    update(state, live, "first")
    state.pause_after(LOST)
    live, new = send(state)
    assert refuse(state, live, "RESOURCE_EXHAUSTED", "TOO_MANY_STREAMS") == []
    assert refuse(state, new, "RESOURCE_EXHAUSTED", "TOO_MANY_STREAMS")
    assert [each.subscribe.etag for each in send(state)] == ["first"]


def test_a_subscription_still_coalesces_after_its_probe_and_on_a_new_stream(state):
    [probe] = send(state, subscribe("a", etag="old", coalesce=True))
    update(state, probe, "new")
    [first] = send(state)
    update(state, first, "new")
    state.pause_after(LOST)
    [resumed] = send(state)
    asked = [(each.subscribe.etag, each.subscribe.coalesce) for each in (probe, first, resumed)]
    assert asked == [("", True), ("old", True), ("new", True)]


def test_a_late_update_of_a_replaced_subscription_is_dropped(state):
    [old] = send(state, subscribe("a", tag="same"))
    [new] = send(state, subscribe("a", tag="same", after_version=0))
    assert update(state, old, "late") == []
    state.pause_after(LOST)
    assert send(state) == [new]


def test_a_subscription_that_awaits_its_retry_can_be_ended(state):
    [sent] = send(state, subscribe("a"))
    refuse(state, sent, "UNAVAILABLE")
    assert [each.WhichOneof("action") for each in send(state, unsubscribe("a"))] == ["unsubscribe"]


def test_the_callers_error_does_not_wait_for_a_move_that_is_being_retried(state):
    [move] = send(state, play("a", "1"))
    state.end_requests(ZeroDivisionError())
    assert not state.has_given_up
    refuse(state, move, "UNAVAILABLE")
    assert state.has_given_up


def test_a_backlog_is_sent_in_messages_that_the_server_accepts(state):
    tables = [f"{number:0128}" for number in range(6000)]
    moves = [play(table, "1", tag=table) for table in tables]
    state.submit(m.PlayTableRequest(instructions=moves).to_pb())
    batches = list(iter(state.take_batch, b""))
    assert max(map(len, batches)) < MAX_REQUEST_BYTES < sum(map(len, batches))
    whole = pb.PlayTableRequest.FromString(b"".join(batches))
    assert [each.play.table_id for each in whole.instructions] == tables


def test_nothing_is_kept_of_what_is_done_with(state):
    for table in "abc":
        move, ending, past_the_end = send(
            state, play(table, "1"), subscribe(table), subscribe(table, seat=1, etag="last")
        )
        answer(state, move, accepted={})
        assert update(state, ending, "last", pb.PHASE_ENDED)
        assert update(state, past_the_end, "last", pb.PHASE_ENDED) == []
    assert not any(each for each in vars(state).values() if isinstance(each, dict | list))
