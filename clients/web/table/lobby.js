// A table that waits for its open seats to be taken.

import { call, newRequestId } from "../api/calls.js";
import { navigate } from "../page/router.js";
import { button, panel, primary } from "../page/controls.js";
import { h } from "../page/dom.js";
import { identity } from "../page/identity.js";
import { reporting } from "../page/notices.js";
import { t } from "../page/i18n.js";
import { forgetTable, saveTokens } from "./tokens.js";

export function lobby(session) {
  const { table, seat } = session;
  const me = seat ? table.seats[seat - 1].playerId : identity.player;
  const hosting = Boolean(me) && me === table.hostId;
  const others = table.seats
    .map((each) => each.playerId)
    .filter((player) => player && player !== me);
  const remove = (playerId) =>
    button(t("lobby.remove", { name: playerId }), () =>
      session.change("RemovePlayer", { playerId }),
    );
  const leave = async () => {
    await session.call("LeaveTable", { seat, requestId: newRequestId() });
    forgetTable(table.id);
    navigate({});
  };
  return panel(
    t("lobby.title"),
    h("p", {}, t("lobby.open_seats", { count: openSeats(table) })),
    h(
      "div.row",
      {},
      !seat && Boolean(me) && primary(t("lobby.join"), () => join(table.id)),
      seat > 0 && Boolean(me) && button(t("lobby.leave"), () => reporting(leave)),
      hosting && [
        others.map(remove),
        button(t("lobby.cancel"), () => session.change("CancelTable", {})),
      ],
    ),
  );
}

export function openSeats(table) {
  return table.seats.filter((seat) => seat.state === "SEAT_STATE_OPEN").length;
}

/** The last seat starts the game, so any warning about who is there comes first. */
export function join(tableId) {
  return reporting(async () => {
    const { events } = await call("JoinTable", { tableId, validateOnly: true }, identity);
    const warnings = events.map((event) => event.text);
    if (warnings.length && !confirm([...warnings, t("lobby.join_anyway")].join("\n"))) return;
    const { table, seatToken } = await call(
      "JoinTable",
      { tableId, requestId: newRequestId() },
      identity,
    );
    saveTokens(table, [seatToken], { seats: [seatToken.seat] });
    navigate({ table: tableId, seat: seatToken.seat });
  });
}
