"""Pages of legal moves, for a caller's state and for a table alike."""

from collections.abc import Sequence

from rulekeeper.api import paging
from rulekeeper.api.methods import Call
from rulekeeper.engine.match import Match
from rulekeeper.engine.moves import write_typed
from rulekeeper.engine.notation import complete
from rulekeeper.v1 import rules_pb2, tables_pb2

MAX_MOVES_PER_PAGE = 5000

_MAX_ON_THE_LOOP = 1000
_MAX_TYPED_ON_THE_LOOP = 30
"""Each is about a millisecond's work."""


async def write_move_page(
    match: Match,
    seat: int,
    legal: Sequence[str],
    request: rules_pb2.ListLegalMovesRequest | tables_pb2.ListTableMovesRequest,
    response: rules_pb2.ListLegalMovesResponse | tables_pb2.ListTableMovesResponse,
    call: Call,
) -> None:
    size = paging.page_size(request.page_size, MAX_MOVES_PER_PAGE, MAX_MOVES_PER_PAGE)
    found = complete(legal, request.prefix)
    response.total_size = len(found.moves)
    response.next_words.extend(found.next_words)
    response.complete = found.complete

    start = 0
    if request.page_token or len(found.moves) > size:
        # The page token depends only on the listed moves, so it cannot leak a secret.
        query = "\n".join(found.moves)
        start = paging.number_in(request.page_token, query)
        if start + size < len(found.moves):
            response.next_page_token = paging.page_token(str(start + size), query)

    page = found.moves[start : start + size]

    def add_moves() -> None:
        add = response.moves.add
        for notation in page:
            move = add(seat=seat, notation=notation)
            if request.include_typed:
                write_typed(match.game, move)

    if len(page) > (_MAX_TYPED_ON_THE_LOOP if request.include_typed else _MAX_ON_THE_LOOP):
        await call.offload(add_moves)
    else:
        add_moves()
