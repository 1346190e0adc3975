"""Stores hold the hashes of these texts, so a retry is recognised only while they stay the same."""

from types import SimpleNamespace

import pytest

from rulekeeper.tables.commands import forfeit, issue_tokens, lobby, undo
from rulekeeper.tables.commands.base import Command, SystemCommand
from rulekeeper.tables.commands.create import Create
from rulekeeper.tables.commands.play import Play
from rulekeeper.v1.tables_pb2 import CreateTableRequest, PlayMoveRequest
from tests.support.playing import start

FINGERPRINTS = [
    (Create(CreateTableRequest(game="lits")), "0a046c697473"),
    (Play(PlayMoveRequest(move={"notation": "i d1 c1 b1 a1"}, etag="1")), "Play I a1 b1 c1 d1"),
    (lobby.Join("ann", 2), "Join ann 2"),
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
def test_a_commands_fingerprint_is_what_the_first_release_stored(command, text):
    assert command.fingerprint(SimpleNamespace(match=start("lits"))) == text


def test_every_command_that_a_caller_can_give_is_listed():
    def leaves(kind):
        children = [each for each in kind.__subclasses__() if each is not SystemCommand]
        return {leaf for child in children for leaf in leaves(child)} or {kind}

    assert leaves(Command) == {type(command) for command, _ in FINGERPRINTS}
