"""A plug-in game that would fail conformance still leaks nothing that the server can detect."""

import pytest
from google.protobuf.wrappers_pb2 import StringValue

from rulekeeper.engine.game import Game
from rulekeeper.engine.registry import Registry
from rulekeeper.engine.secrecy.audit import Leaks, leaks_of
from rulekeeper.engine.secrecy.pairs import similar_moves
from rulekeeper.games.tenpenny.game import Tenpenny
from tests.conformance.bookkeeping import HandsAsDealt, RowWithHistory
from tests.conformance.hands.game import Hands
from tests.engine.sealed_bids.game import SealedBids
from tests.support.client import refused
from tests.support.playing import installed
from tests.support.plugins import changed
from tests.support.site import open_site
from tests.support.tables import keys_of, open_table


def announce(self, position, seat, turn):
    turn.tell("bid", seat=seat, bid=position[seat])


@pytest.fixture
async def serve(tmp_path):
    return lambda game: open_site(registry=Registry([game]), data_dir=tmp_path)


@pytest.mark.parametrize("redeal", [SealedBids.redeal, Game.redeal])
async def test_a_sealed_bid_stays_sealed_without_conceal_even_from_its_event(serve, redeal):
    async with serve(changed(SealedBids, report=announce, redeal=redeal)) as site:
        table = await open_table(site.api, game="bids")
        await table.seat(1).play("3", seat=1)
        for seat, notation in (1, "3"), (2, ""):
            _, update = await table.seat(seat).watch_table(after_version=0).take(2)
            assert update.move.notation == notation
            assert [event.params["bid"] for event in update.events] == list(notation)


async def test_a_card_played_face_down_is_concealed_and_one_face_up_is_not(serve):
    async with serve(changed(Hands, tell_hide=lambda self, turn, seat, card: None)) as site:
        table = await open_table(site.api, game="hands")
        hide = (await table.legal())[1]
        await table.play(hide)
        await table.play(show := (await table.legal())[-1])
        _, *updates = await table.seat(2).watch_table(after_version=0).take(3)
        assert [update.move.notation for update in updates] == ["", show]
        _, *updates = await table.seat(1).watch_table(after_version=0).take(3)
        assert [update.move.notation for update in updates] == [hide, show]


async def test_an_event_that_names_a_card_face_down_reaches_only_its_player(serve):
    def tell_hide(self, turn, seat, card):
        turn.conceal()
        turn.tell("played", seat=seat, cards=card)

    async with serve(changed(Hands, tell_hide=tell_hide)) as site:
        table = await open_table(site.api, game="hands")
        await table.play((await table.legal())[1])
        for seat, keys in (1, ["played"]), (2, []):
            _, update = await table.seat(seat).watch_table(after_version=0).take(2)
            assert keys_of(update) == keys


async def test_a_move_that_differs_from_another_only_in_bookkeeping_stays_public(serve):
    async with serve(RowWithHistory()) as site:
        table = await open_table(site.api, game="bids")
        await table.play("1")
        _, update = await table.seat(2).watch_table(after_version=0).take(2)
        assert update.move.notation == "1"


def test_a_move_is_compared_with_one_that_differs_in_each_word():
    legal = [f"play {card} {pile}" for card in "abc" for pile in "xyz"]
    assert similar_moves(legal, "play b y") == ["play b x", "play b z", "play a y"]


async def test_a_game_whose_views_show_what_it_redeals_cannot_be_started(serve):
    game = changed(SealedBids, view=lambda self, position, seat, voice: StringValue(value=position))
    async with serve(game) as site:
        for start in site.api.create_table, site.api.new_game:
            with refused("FAILED_PRECONDITION", "GAME_LEAKS_SECRETS"):
                await start(game="bids")


@pytest.mark.parametrize(
    "changes", [{"redeal": Game.redeal}, {"piles_redealt": ("hand", "hidden")}]
)
def test_a_missing_or_incomplete_redeal_is_found(changes):
    assert leaks_of(changed(Hands, **changes), None) == Leaks(to_bots=True)


def test_a_subclass_of_a_bundled_game_is_checked_afresh():
    pack = installed().pack(Tenpenny())
    assert leaks_of(changed(Tenpenny, redeal=Game.redeal), pack).to_bots


@pytest.mark.parametrize(
    "game",
    [Hands(), SealedBids(), HandsAsDealt(), RowWithHistory(), *installed().games],
    ids=lambda game: type(game).__name__,
)
def test_no_leak_is_found_in_a_sound_game(game):
    pack = installed().pack(game) if game.pack_format else None
    assert leaks_of(changed(type(game)), pack) == Leaks()


def test_a_game_that_crashes_does_not_stop_the_check():
    assert leaks_of(changed(Hands, tell_show=None), None) == Leaks()
