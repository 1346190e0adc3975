"""The backend of a turn-based LITS site. docs/turn-based-site.md explains it."""

import os
import sqlite3
from collections.abc import Iterator
from datetime import timedelta

import typer

from rulekeeper_client import Client, RefusedError
from rulekeeper_client import messages as m

GAME = "lits"
THREE_DAYS = timedelta(days=3)
CLOCK = m.ClockSettings(bank=THREE_DAYS, increment=THREE_DAYS, max_bank=THREE_DAYS, forfeit=True)
SCHEMA = """
    CREATE TABLE IF NOT EXISTS feed (id PRIMARY KEY, cursor);
    CREATE TABLE IF NOT EXISTS told (table_id, user, notice, PRIMARY KEY (table_id, user));
"""

app = typer.Typer(add_completion=False)
backend = Client(os.getenv("SITE_SERVER", "localhost:50051"), token=os.getenv("SITE_API_KEY"))
database = sqlite3.connect("site.db", isolation_level=None)
database.executescript(SCHEMA)


def signed_in(user: str) -> Client:
    """A real site checks the user's password first, and gives this token to their browser."""
    return backend.using(token=backend.issue_player_token(user).token)


@app.command()
def challenge(user: str, opponent: str) -> None:
    """Invite an opponent to a rated game, and print the table's id."""
    seats = [m.SeatAssignment(player_id=user), m.SeatAssignment(player_id=opponent, invited=True)]
    labels = {"site": "ladder"}
    created = backend.create_table(game=GAME, seats=seats, rated=True, clock=CLOCK, labels=labels)
    print(created.table.id)


@app.command()
def accept(user: str, table_id: str) -> None:
    """Accept a challenge, which starts the game and its clock."""
    signed_in(user).join_table(table_id)


@app.command()
def play(user: str, table_id: str, move: str) -> None:
    """Play a move."""
    signed_in(user).play_move(table_id, move=move)


@app.command()
def resign(user: str, table_id: str) -> None:
    """Concede a game."""
    signed_in(user).resign(table_id)


def is_ours(table: m.Table) -> bool:
    """A player can create a table with any label, so only a backend's labels count."""
    return table.creator is m.Creator.BACKEND and table.labels.get("site") == "ladder"


def notice_for(seat: m.Seat, table: m.Table) -> str | None:
    """What a seat's player should know now. Each turn has its own text."""
    if seat.state is m.SeatState.INVITED and table.phase is m.Phase.LOBBY:
        return "You have been challenged"
    if seat.seat in table.status.to_move:
        return f"Your turn, move {table.move_count + 1}"
    if seat.seat in table.status.winners:
        return "You won"
    if table.status.over:
        return "You lost" if table.status.winners else "The table closed with no winner"
    return None


def tell(user: str, table_id: str, notice: str) -> None:
    """Send a notice, unless it is the last that the user had about this table."""
    row = (table_id, user, notice)
    query = "SELECT 1 FROM told WHERE (table_id, user, notice) = (?, ?, ?)"
    if not database.execute(query, row).fetchone():
        print(f"To {user}: {notice}. /games/{table_id}", flush=True)  # a real site sends mail
        database.execute("REPLACE INTO told VALUES (?, ?, ?)", row)


def pages() -> Iterator[m.WatchChangesResponse]:
    """The feed from the saved cursor, or from its start if that has expired."""
    saved = database.execute("SELECT cursor FROM feed").fetchone()
    try:
        yield from backend.watch_changes(cursor=saved[0] if saved else None)
    except RefusedError as refusal:
        if refusal.reason != "CURSOR_EXPIRED":
            raise
        database.execute("DELETE FROM feed")
        yield from pages()


@app.command()
def notify(follow: bool = False) -> None:
    """Send the notices that are due. With --follow, go on as tables change."""
    for page in pages():
        for table in filter(is_ours, page.tables):
            for seat in table.seats:
                if seat.player_id and (notice := notice_for(seat, table)):
                    tell(seat.player_id, table.id, notice)
        database.execute("REPLACE INTO feed VALUES (1, ?)", (page.cursor,))
        if not page.tables and not follow:
            return


@app.command()
def leaderboard() -> None:
    """Show the ten best players."""
    for place, each in enumerate(backend.list_ratings(GAME, page_size=10).ratings, 1):
        print(f"{place}. {each.player_id}: {each.rating:.1f}, won {each.wins} of {each.games}")


@app.command()
def sign_out(user: str) -> None:
    """End a user's tokens on every device."""
    backend.revoke_player_tokens(user)


@app.command()
def erase(user: str) -> None:
    """Remove a user from Rulekeeper, and from this site's own records."""
    backend.erase_player(user)
    database.execute("DELETE FROM told WHERE user = ?", (user,))


if __name__ == "__main__":
    with backend:
        app()
