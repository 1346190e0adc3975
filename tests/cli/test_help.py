import subprocess

import pytest

from tests.support.replicas import RULEKEEPER


@pytest.mark.parametrize(
    ("command", "switch"),
    [
        ([], "--version"),
        (["serve"], "--allow-anonymous"),
        (["restore"], "--no-tables"),
        (["pack"], "--help"),
        (["translations", "import"], "--dry-run"),
    ],
)
def test_help_shows_no_value_beside_a_switch(command, switch):
    text = subprocess.check_output([RULEKEEPER, *command, "--help"], text=True, env={})
    assert switch in text
    assert "<bool>" not in text
