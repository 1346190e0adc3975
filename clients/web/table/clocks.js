// Counts each seat's time down between versions.

import { serverTime } from "../api/calls.js";
import { h, redraw } from "../page/dom.js";
import { t } from "../page/i18n.js";

const TICK_MS = 500;
const LOW_SECONDS = 20;
const DAY_SECONDS = 86_400;

export function keepTicking(session, signal) {
  const timer = setInterval(
    () => session.table?.seats.some((seat) => seat.clockRunning) && redraw(),
    TICK_MS,
  );
  signal.addEventListener("abort", () => clearInterval(timer));
}

export function secondsLeft(table, seat) {
  const elapsed = seat.clockRunning ? Math.max(0, serverTime() - Date.parse(table.clockTime)) : 0;
  return Math.max(0, Math.ceil(parseFloat(seat.timeLeft) - elapsed / 1000));
}

export function clock(table, seat) {
  if (!seat.timeLeft) return null;
  const seconds = secondsLeft(table, seat);
  const props = {
    role: "timer",
    class: { running: seat.clockRunning, low: seconds < LOW_SECONDS },
  };
  return h("span.clock", props, spell(seconds));
}

function spell(seconds) {
  const hours = Math.floor(seconds / 3600);
  if (seconds >= DAY_SECONDS)
    return t("table.days", { days: Math.floor(hours / 24), hours: hours % 24 });
  const minutes = Math.floor(seconds / 60) % 60;
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}
