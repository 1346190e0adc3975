// What a player can do at a table besides moving.

import { clientFor } from "../api/client.js";
import { button, primary } from "../page/controls.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { identity } from "../page/identity.js";
import { seatName } from "./names.js";

/** @param {Session} session */
export function actions(session) {
  const { latest: table, seat, client } = session;
  const host = session.access.host(table);
  // The buttons stay when they are of no more use, so that nothing below them moves.
  const isPlaying = table.phase === "PHASE_PLAYING" && !session.refusal;
  // On a server with no keys, the page can act as a backend, which may end any game.
  if (!seat && host && (session.guide.game.cooperative || identity.keyless)) {
    const ender = identity.keyless ? clientFor() : host;
    const end = () =>
      confirm(t("table.confirm_end")) && session.change((it) => ender.cancelTable(it));
    return h("div.row", {}, button(t("table.end"), end, { disabled: !isPlaying }));
  }
  if (!seat) return null;

  const isIn = isPlaying && table.seats[seat - 1].state === "SEAT_STATE_TAKEN";
  const undoer = isIn ? lastToMove(session) : 0;
  const resign = () =>
    confirm(t("table.confirm_resign", { name: seatName(table, seat) })) &&
    session.change((it) => client.resign(it));
  return h(
    "div.row",
    {},
    !table.rated && button(t("table.undo"), () => undo(session, undoer), { disabled: !undoer }),
    table.clock &&
      button(t("table.think"), () => session.change((it) => client.askForTime(it)), {
        disabled: !session.myTurn || table.seats[seat - 1].thinking,
      }),
    button(t("table.resign"), resign, { disabled: !isIn }),
  );
}

/** It floats over the page, so that it moves nothing when it comes. @param {Session} session */
export function undoRequest(session) {
  const { undo: request, version } = session.latest;
  if (!request) return null;
  const asked = request.waitingFor.some((seat) => session.seats.includes(seat));
  const name = seatName(session.latest, request.seat);
  return h(
    "div.panel.floating.request",
    { role: "alert" },
    h(
      "p",
      {},
      asked ? t("table.undo_asked", { name, moves: request.moves }) : t("table.undo_waiting"),
    ),
    asked && primary(t("table.allow"), () => answer(session, true, version)),
    asked && button(t("table.refuse"), () => answer(session, false, version)),
  );
}

/** Of this screen's seats that may ask for an undo, the one that moved last. @param {Session} session */
function lastToMove({ latest, seats, log }) {
  const able = seats.filter((seat) => latest.seats[seat - 1]?.canUndo);
  return log.entries.findLast(({ mover }) => able.includes(mover))?.mover ?? able[0];
}

/** People at one screen have already agreed among themselves. @param {Session} session @param {number} seat */
async function undo(session, seat) {
  const asker = session.access.clientOf(seat);
  const reply = await session.change(() => asker.requestUndo({ tableId: session.tableId }));
  if (reply) await answer(session, true, reply.table.version);
}

/** @param {Session} session @param {boolean} consent @param {number} expectedVersion */
async function answer(session, consent, expectedVersion) {
  for (const seat of session.seats) {
    if (!session.latest.undo?.waitingFor.includes(seat)) continue;
    const client = session.access.clientOf(seat);
    await session.change((it) => client.answerUndo({ ...it, consent, expectedVersion }));
  }
}
