"""Deals a table's game, and makes the table that comes before the first version."""

from rulekeeper.engine.game import Setup
from rulekeeper.engine.load_state import open_state
from rulekeeper.engine.new_match import Opening, new_match, set_up
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.engine.secrecy.audit import require_safe
from rulekeeper.storage.v1.tables_pb2 import DEAL_SOURCE_STATE, TableRecord
from rulekeeper.tables import reasons
from rulekeeper.tables.model.table import StateOpener, Table
from rulekeeper.v1.tables_pb2 import PHASE_LOBBY, CreateTableRequest


def deal(registry: Registry, request: CreateTableRequest) -> Opening:
    if not request.HasField("state"):
        least = registry.game(request.game).players[0]
        players = request.players or max(len(request.seats), least)
        seed = request.seed if request.HasField("seed") else None
        return new_match(registry, request.game, players, seed, request.options)

    state = request.state
    match = open_state(registry, state)
    conflicts = {
        "game": request.game not in ("", state.game),
        "players": request.players not in (0, state.players),
        "seed": request.HasField("seed"),
        "options": bool(request.options),
    }
    for field, conflicting in conflicts.items():
        if conflicting:
            raise reasons.CONFLICTS_WITH_STATE(field=field)
    return Opening(match, [], {})


def deal_again(table: Table, players: int, *, with_same_key: bool) -> Opening:
    """A new game with a table's own options and pack, even if that is no longer installed.

    An option that does not suit so few players, such as who goes first, returns to its default.
    """
    game, options = table.match.game, dict(table.data.options)
    has_no_options = not options and (game.options or game.pack_format)
    if table.data.deal_source == DEAL_SOURCE_STATE or has_no_options:
        raise reasons.MADE_FROM_A_STATE()
    defaults = {option.name: option.default for option in game.options}
    options, setup = defaults | options, Setup(players, table.match.setup.pack)
    key = bytes.fromhex(table.moment.state.random.key)
    while True:
        try:
            return set_up(
                game, setup, options, Random(key) if with_same_key else Random.seeded(None)
            )
        except Refusal as refusal:
            name = refusal.params.get("option", "")
            if name not in defaults or options[name] == defaults[name]:
                raise
            options[name] = defaults[name]


def blank_table(data: TableRecord, opening: Opening, opener: StateOpener) -> Table:
    """Complete a record of a table's settings with its game, and with every seat empty."""
    match, seats = opening.match, opening.match.setup.players
    require_safe(match)
    data.options.update(opening.options)
    data.opening_events.extend(opening.events)
    data.cooperative = match.game.cooperative
    data.seat_token_hashes[:] = [b""] * seats
    data.moment.phase = PHASE_LOBBY
    data.moment.roster.player_ids[:] = [""] * seats
    data.moment.time_left_ms[:] = [data.bank_ms] * seats if data.bank_ms else []
    match.write_state(data.moment.state)
    return Table(data, None, opener, match)
