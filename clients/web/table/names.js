// How a seat is shown.

import { h } from "../page/dom.js";
import { t, wordFor } from "../page/i18n.js";

const COLOURS = 6;

export function seatName(table, seat) {
  const { playerId, bot } = table.seats[seat - 1] ?? {};
  return playerId || (bot && wordFor("bot", bot)) || t("table.seat", { seat });
}

export function seatDisc(seat) {
  const props = { role: "img", "aria-label": t("table.seat", { seat }) };
  return h(`span.disc.seat-${((seat - 1) % COLOURS) + 1}`, props, seat);
}
