"""Stores hold the hashes of these texts, so a retry is recognised only while they stay the same."""

from types import SimpleNamespace

import pytest

from rulekeeper.tables.commands import forfeit, issue_tokens, lobby, undo
from rulekeeper.tables.commands.away import SetAway
from rulekeeper.tables.commands.base import Command, SystemCommand
from rulekeeper.tables.commands.create import Create
from rulekeeper.tables.commands.join import Join
from rulekeeper.tables.commands.play import Play
from rulekeeper.tables.commands.rematch import JoinRematch, NoteRematch
from rulekeeper.v1.tables_pb2 import CreateTableRequest, JoinTableRequest, PlayMoveRequest
from tests.support.playing import start

WITHOUT_REQUEST_IDS = (SystemCommand, NoteRematch)
FINGERPRINTS = [
    (Create(CreateTableRequest(game="lits")), "0a046c697473"),
    (Play(PlayMoveRequest(move={"notation": "i d1 c1 b1 a1"}, etag="1")), "Play I a1 b1 c1 d1"),
    (Join(JoinTableRequest(seat=2), "ann"), "Join ann 2"),
    (Join(JoinTableRequest(display_name="Zoë"), ""), "Join  0 Zoë"),
    (lobby.Remove("", 2), "Remove  2"),
    (lobby.RenewInvitation(), "RenewInvitation"),
    (lobby.Start(), "Start"),
    (JoinRematch(None, 2, False), "JoinRematch 2 False"),
    (SetAway(2, True), "SetAway 2 True"),
    (lobby.Leave(2), "Leave 2"),
    (lobby.Remove("ann"), "Remove ann"),
    (lobby.Cancel(), "Cancel"),
    (forfeit.AskForTime(1), "AskForTime 1"),
    (forfeit.Resign(0), "Resign 0"),
    (forfeit.Expel(2), "Expel 2"),
    (undo.RequestUndo(1), "RequestUndo 1"),
    (undo.AnswerUndo(2, True, None), "AnswerUndo 2 True None"),
    (issue_tokens.IssueSeatToken(1), "IssueSeatToken 1"),
    (issue_tokens.IssueSpectatorToken(False), "IssueSpectatorToken False"),
]


@pytest.mark.parametrize(("command", "text"), FINGERPRINTS)
def test_a_commands_fingerprint_is_what_stores_hold(command, text):
    assert command.fingerprint(SimpleNamespace(match=start("lits"))) == text


def test_every_command_that_a_caller_can_give_is_listed():
    def leaves(kind):
        children = [each for each in kind.__subclasses__() if each not in WITHOUT_REQUEST_IDS]
        return {leaf for child in children for leaf in leaves(child)} or {kind}

    assert leaves(Command) == {type(command) for command, _ in FINGERPRINTS}
