// What a player can do at a table besides moving.

import { button, primary } from "../page/controls.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { seatName } from "./names.js";

export function actions(session) {
  const { table, seat } = session;
  if (table.phase !== "PHASE_PLAYING" || table.seats[seat - 1]?.state !== "SEAT_STATE_TAKEN")
    return null;
  const undoer = lastToMove(session);
  const resign = () => {
    if (confirm(t("table.confirm_resign", { name: seatName(table, seat) })))
      session.change("Resign", { seat });
  };
  const think = () => session.change("AskForTime", { seat });
  return h(
    "div.row",
    {},
    button(t("table.undo"), () => undo(session, undoer), { disabled: !undoer }),
    table.clock &&
      button(t("table.think"), think, {
        disabled: !session.myTurn || table.seats[seat - 1].thinking,
      }),
    button(t("table.resign"), resign),
  );
}

export function undoRequest(session) {
  const { undo: request, version } = session.table;
  if (!request) return null;
  const asked = request.waitingFor.some((seat) => session.seats.includes(seat));
  const name = seatName(session.table, request.seat);
  return h(
    "div.panel.request",
    { role: "alert", reveal: true },
    h(
      "p",
      {},
      asked ? t("table.undo_asked", { name, moves: request.moves }) : t("table.undo_waiting"),
    ),
    asked && primary(t("table.allow"), () => answer(session, true, version)),
    asked && button(t("table.refuse"), () => answer(session, false, version)),
  );
}

/** Of this screen's seats that may ask for an undo, the one that moved last. */
function lastToMove({ table, seats, log }) {
  const able = seats.filter((seat) => table.seats[seat - 1]?.canUndo);
  return log.findLast(({ mover }) => able.includes(mover))?.mover ?? able[0];
}

// People at one screen have already agreed among themselves.
async function undo(session, seat) {
  const reply = await session.change("RequestUndo", { seat }, seat);
  if (reply) await answer(session, true, reply.table.version);
}

async function answer(session, consent, expectedVersion) {
  for (const seat of session.seats) {
    if (session.table.undo?.waitingFor.includes(seat)) {
      await session.change("AnswerUndo", { seat, consent, expectedVersion }, seat);
    }
  }
}
