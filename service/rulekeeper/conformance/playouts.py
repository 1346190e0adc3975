"""Plays seeded games, and runs the checks as they go."""

from collections.abc import Mapping

from rulekeeper.bots import Budget, choose_move
from rulekeeper.conformance import moves, pictures, secrets, states, texts
from rulekeeper.conformance.assertions import ConformanceError, expect, expect_same
from rulekeeper.conformance.observing import attempt, status_of
from rulekeeper.engine.match import Match, Played
from rulekeeper.engine.new_match import new_match
from rulekeeper.engine.randomness import Random
from rulekeeper.engine.refusals import Refusal
from rulekeeper.engine.registry import Registry
from rulekeeper.engine.secrecy.audit import larger_table
from rulekeeper.v1.game_pb2 import Move

_PLIES_PER_SEARCH = 10
_PLIES_PER_PICTURE = 5


def check_game(
    game_id: str,
    *,
    players: int = 0,
    options: Mapping[str, str] | None = None,
    playouts: int = 3,
    longest: int = 5000,
    registry: Registry | None = None,
) -> None:
    """Raise ConformanceError unless the game keeps every contract.

    Each playout must end within `longest` moves. Unless `players` is given, one in three has
    more than the fewest. The game comes from the installed entry points, or from `registry`.
    """
    registry = registry or Registry.installed()
    game = registry.game(game_id)
    texts.check_catalogue(registry, game)
    for seed in range(playouts):
        seats = players or (larger_table(game) if seed % 3 == 2 else game.players[0])
        opening = new_match(registry, game_id, seats, seed, options)
        texts.check_events(registry, opening.match, opening.events)
        history: list[Played] = []
        try:
            secrets.check_set_up(opening.match, opening.options, Random.seeded(seed))
            _play_out(registry, opening.match, Random.seeded(seed).fork(), longest, history)
            _check_replay(new_match(registry, game_id, seats, seed, options).match, history)
        except Exception as error:
            played = "; ".join(f"{move.seat}: {move.notation}" for move in history)
            error.add_note(
                f"With seed {seed} and {seats} players, after {len(history)} moves: {played}"
            )
            raise


def _play_out(
    registry: Registry, match: Match, random: Random, longest: int, history: list[Played]
) -> None:
    voice = registry.catalogue.voice()
    # Random play reaches a game's edge cases, and greedy play reaches its later stages.
    greedy_moves_in_four = random.below(4)
    while True:
        _check_status(registry, match)
        states.check_damaged_states(registry, match, random)
        secrets.check_position(match, voice, random)
        if len(history) % _PLIES_PER_PICTURE == 0 or match.over:
            pictures.check_position(registry, match, random)
        reopened = states.check_round_trip(registry, match)
        if match.over:
            last = history[-1].notation if history else match.game.notation.examples[0]
            expect(isinstance(attempt(match, 1, last), Refusal), "a move came after the end")
            return
        expect(len(history) < longest, f"the game did not end within {longest} moves")

        seat = random.choice(match.to_move)
        legal = match.legal_moves(seat)
        moves.check_listed_moves(match, seat, legal, random)
        unlisted = moves.check_mutated_moves(registry, match, seat, legal, history, random)
        secrets.check_refusals(match, seat, unlisted, random)

        if random.below(_PLIES_PER_SEARCH) == 0:
            _check_search(match, seat, random)

        if random.below(4) < greedy_moves_in_four:
            notation = choose_move(match, seat, "greedy", random)
            expect(notation in legal, f"the sensible move {notation!r} is not a listed one")
        else:
            notation = moves.build_word_by_word(legal, random)

        before = match.state()
        played = match.play(Move(seat=seat, notation=notation))
        expect_same(before, match.state(), "playing a move changed the position before it")
        _check_same_outcome(played, reopened, "a saved and loaded state plays differently")
        texts.check_events(registry, match, played.events)
        secrets.check_move(match, played, random)
        history.append(played)
        match = played.match


def _check_search(match: Match, seat: int, random: Random) -> None:
    key = random.fork().key
    found, again = (choose_move(match, seat, "search", Random(key), Budget(2)) for _ in range(2))
    expect(found in match.legal_moves(seat), f"the search's move {found!r} is not a listed one")
    expect(found == again, "the same search found two different moves")


def _check_status(registry: Registry, match: Match) -> None:
    status = status_of(match, registry.catalogue.voice())
    expect(
        list(match.to_move) == [seat for seat in match.seats if seat in match.to_move],
        f"to_move must list real seats, once each and in order: {match.to_move}",
    )
    expect(set(status.winners) <= set(match.seats), "a winner has no seat")
    for score in status.scores:
        expect(score.total == sum(line.points for line in score.lines), "lines do not add up")
        for line in score.lines:
            texts.check_message(registry, match, line.key, {})
    if match.over:
        for seat in status.winners:
            expect(seat not in match.winners(forfeited={seat}), "a seat that forfeited can win")


def _check_replay(match: Match, history: list[Played]) -> None:
    for played in history:
        match = _check_same_outcome(played, match, "the same seed and moves gave another game")


def _check_same_outcome(played: Played, other: Match, message: str) -> Match:
    again = attempt(other, played.seat, played.notation)
    if isinstance(again, Refusal):
        raise ConformanceError(f"{message}: {again}")
    expect_same((played.match.state(), played.events), (again.match.state(), again.events), message)
    return again.match
