"""What a credential allows, apart from any table."""

from rulekeeper.auth import reasons
from rulekeeper.auth.callers import Backend, Caller, Player, TableTokenHolder
from rulekeeper.validation.fields import check_id


def acting_player(caller: Caller, asked: str) -> str:
    """The player that the caller acts for. A backend has to name them."""
    if isinstance(caller, TableTokenHolder):
        raise reasons.PLAYER_REQUIRED()
    if isinstance(caller, Player):
        if asked not in ("", caller.player_id):
            raise reasons.NOT_THAT_PLAYER(player=asked)
        return caller.player_id
    check_id("player_id", asked)
    return asked


def require_backend(caller: Caller) -> None:
    if not isinstance(caller, Backend):
        raise reasons.API_KEY_REQUIRED()
