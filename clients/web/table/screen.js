// A table: the game's board, with the players and the log beside it.

import { boardFor } from "../boards/choice.js";
import { linkTo } from "../page/router.js";
import { panel } from "../page/controls.js";
import { h, redraw } from "../page/dom.js";
import { explain } from "../page/notices.js";
import { t } from "../page/i18n.js";
import { actions, undoRequest } from "./actions.js";
import { clock, keepTicking } from "./clocks.js";
import { invitations } from "./invitations.js";
import { lobby } from "./lobby.js";
import { eventLog } from "./log.js";
import { seatDisc, seatName } from "./names.js";
import { playerList } from "./players.js";
import { result } from "./result.js";
import { TableSession } from "./session.js";

export function tableScreen(route, signal) {
  const session = new TableSession(route.table, route.seats);
  const players = playerList(session);
  const invite = invitations(session);
  let failure = null;
  let board = null;
  session
    .start(signal)
    .catch((error) => (failure = error))
    .then(redraw);
  keepTicking(session, signal);

  return () => {
    if (failure) {
      return panel(
        t("table.cannot_open"),
        h("p", {}, explain(failure)),
        h("a", { href: linkTo({}) }, t("table.home")),
      );
    }
    const { table, guide } = session;
    if (!table) return h("p.loading", {}, t("page.loading"));
    if (table.view && board?.decision !== session.decision) {
      board = { decision: session.decision, draw: boardFor(table.game, route.plain)(session) };
    }
    document.title = `${session.myTurn ? `● ${t("table.your_turn")} · ` : ""}${guide.game.name}`;
    return h(
      "div.table",
      {
        "data-moves": table.moveCount,
        "aria-busy": session.busy,
        class: { [`game-${table.game}`]: true },
      },
      h(
        "div.heading",
        {},
        h("h1", {}, guide.game.name),
        statusLine(session),
        session.seat > 0 && clock(table, table.seats[session.seat - 1]),
      ),
      h(
        "div.play",
        {},
        undoRequest(session),
        table.phase === "PHASE_LOBBY" && lobby(session),
        table.phase === "PHASE_ENDED" && result(session),
        board?.draw(),
      ),
      h(
        "aside",
        {},
        panel(t("table.players"), players(), actions(session)),
        invite(),
        eventLog(session),
      ),
    );
  };
}

function statusLine(session) {
  const props = {
    role: "status",
    tabindex: -1,
    "data-refocus": true,
    class: { mine: session.myTurn },
  };
  return h("p.status-line", props, session.myTurn && seatDisc(session.seat), statusText(session));
}

function statusText(session) {
  const { table } = session;
  if (table.phase === "PHASE_ENDED") return t("table.over");
  if (!session.connected) return t("table.disconnected");
  if (table.phase === "PHASE_LOBBY") return t("table.in_lobby");
  if (session.myTurn) {
    return session.shared
      ? t("table.turn_of", { name: seatName(table, session.seat) })
      : t("table.your_turn");
  }
  const [first, ...others] = table.status.toMove;
  if (others.length) return t("table.waiting_for_many", { count: others.length + 1 });
  return t("table.waiting_for", { name: seatName(table, first) });
}
