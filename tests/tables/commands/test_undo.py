from tests.support.client import refused
from tests.support.tables import MOVES, keys_of, open_table


async def test_a_move_is_taken_back_with_consent_as_a_new_version(site):
    table = await open_table(site.api)
    before = (await table.play(*MOVES[:2])).table
    assert (await table.play(MOVES[2])).table.seats[0].can_undo

    asked = (await table.seat(1).request_undo()).table
    assert (asked.undo.seat, asked.undo.waiting_for, asked.move_count) == (1, [2], 3)
    with refused("FAILED_PRECONDITION", "NO_UNDO_TO_ANSWER"):
        await table.seat(1).answer_undo(consent=True)

    undone = await table.seat(2).answer_undo(consent=True)
    assert (keys_of(undone), undone.table.version) == (["undo_accepted", "undone"], 6)
    assert (undone.table.view, undone.table.status) == (before.view, before.status)
    with refused("ABORTED", "STALE_VERSION"):
        await table.play(MOVES[2], expected_version=before.version)


async def test_a_reply_goes_back_too_and_the_export_leaves_both_out(site):
    table = await open_table(site.api)
    await table.play(*MOVES[:4])
    for moves_left in (2, 0):
        assert (await table.request_undo(seat=1)).table.undo.moves == 2
        assert (await table.answer_undo(seat=2, consent=True)).table.move_count == moves_left
    with refused("FAILED_PRECONDITION", "NOTHING_TO_UNDO"):
        await table.request_undo(seat=1)

    await table.play("I a1 a2 a3 a4")
    assert [move.notation for move in (await table.export_table()).moves] == ["I a1 a2 a3 a4"]


async def test_a_declined_request_cannot_be_repeated_until_the_next_move(site):
    table = await open_table(site.api)
    await table.play(MOVES[0])
    await table.request_undo(seat=1)
    declined = (await table.answer_undo(seat=2, consent=False)).table
    assert (declined.move_count, declined.HasField("undo")) == (1, False)
    with refused("FAILED_PRECONDITION", "ALREADY_ASKED"):
        await table.request_undo(seat=1)


async def test_a_move_withdraws_the_request_and_old_consent_does_not_fit_a_new_one(site):
    table = await open_table(site.api)
    await table.play(MOVES[0])
    seen = (await table.request_undo(seat=1)).table.version
    assert not (await table.play(MOVES[1], expected_version=2)).table.HasField("undo")

    await table.request_undo(seat=1)
    with refused("FAILED_PRECONDITION", "UNDO_PENDING"):
        await table.request_undo(seat=2)
    with refused("ABORTED", "STALE_VERSION"):
        await table.answer_undo(seat=2, consent=True, expected_version=seen)


async def test_a_finished_game_stays_finished(site):
    table = await open_table(site.api)
    await table.play(*MOVES)
    with refused("FAILED_PRECONDITION", "GAME_OVER"):
        await table.request_undo(seat=1)
