// One line on whose turn it is, which screen readers announce.

import { isConnected } from "../api/connection.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { explain } from "../page/notices.js";
import { seatDisc, seatName } from "./names.js";
import { headline } from "./ending/result.js";

/** @param {Session} session */
export function statusLine(session) {
  const props = {
    role: "status",
    tabindex: -1,
    "data-refocus": true,
    class: { mine: session.myTurn },
  };
  return h("p.status-line", props, session.myTurn && seatDisc(session.seat), statusText(session));
}

/** Why the table can no longer be followed. @param {Session} session */
export function refusalText({ refusal, latest, seat }) {
  if (!refusal) return "";
  if (latest.phase !== "PHASE_LOBBY" || refusal.code === "NOT_FOUND") return explain(refusal);
  if (refusal.reason === "TOKEN_EXPIRED") return explain(refusal);
  if (seat) return t("lobby.removed");
  return refusal.reason === "BAD_CREDENTIAL"
    ? t("lobby.link_withdrawn")
    : t("lobby.started_without");
}

/** @param {Session} session */
function statusText(session) {
  const table = session.latest;
  if (table.phase === "PHASE_ENDED") return t("table.ended", { result: headline(session) });
  if (session.refusal) return t("table.closed");
  if (!isConnected()) return t("table.disconnected");
  if (table.phase === "PHASE_LOBBY") return t("table.in_lobby");
  if (session.myTurn)
    return session.shared
      ? t("table.turn_of", { name: seatName(table, session.seat) })
      : t("table.your_turn");
  return waitingFor(table);
}

/** @param {Table} table */
export function waitingFor(table) {
  const { toMove } = table.status;
  const present = toMove.filter((seat) => !table.seats[seat - 1].away);
  const [first, ...others] = present.length ? present : toMove;
  if (others.length) return t("table.waiting_for_many", { count: others.length + 1 });
  return t("table.waiting_for", { name: seatName(table, first) });
}
