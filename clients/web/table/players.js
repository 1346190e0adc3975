// The list of players, with their clocks, scores and states.

import { button, sign } from "../page/controls.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { clock, secondsLeft } from "./clocks.js";
import { seatDisc, seatName } from "./names.js";
import { reputations } from "./reputations.js";

export function playerList(session) {
  const reputationOf = reputations(session);

  function player(seat) {
    const { table } = session;
    const toMove = table.status?.toMove.includes(seat.seat) ?? false;
    const name =
      seat.state === "SEAT_STATE_OPEN" ? t("table.open_seat") : seatName(table, seat.seat);
    return h(
      "li",
      { class: { moving: toMove } },
      h(
        "div.player",
        {},
        seatDisc(seat.seat),
        h(
          "span.name",
          {},
          h("bdi", {}, name),
          isMine(session, seat) && h("span.tag", {}, t("table.you")),
          toMove && sign("◀", t("table.to_move")),
        ),
        clock(table, seat),
        h("b.total", { title: t("table.score") }, table.status?.scores[seat.seat - 1]?.total),
      ),
      h(
        "div.remarks",
        {},
        remarks(seat).map((text) => h("span.tag", {}, text)),
        expel(session, seat),
      ),
      seat.playerId && reputationOf(seat.playerId),
    );
  }
  return () => h("ol.players", {}, session.table.seats.map(player));
}

function isMine(session, seat) {
  return !session.shared && seat.seat === session.seat;
}

function remarks(seat) {
  return [
    seat.thinking && t("table.thinking"),
    seat.late && t("table.late"),
    seat.state === "SEAT_STATE_RESIGNED" && t("table.resigned"),
    seat.state === "SEAT_STATE_EXPELLED" && t("table.expelled"),
  ].filter(Boolean);
}

function expel(session, seat) {
  const { table } = session;
  const rival =
    session.seat > 0 && !session.seats.includes(seat.seat) && seat.state === "SEAT_STATE_TAKEN";
  if (!rival || table.phase !== "PHASE_PLAYING" || !seat.timeLeft || secondsLeft(table, seat) > 0)
    return null;
  return button(t("table.expel"), () => session.change("Expel", { seat: seat.seat }));
}
