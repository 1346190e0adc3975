// A table that waits for its players.

import { button, field, form, panel, primary, textBox } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { api, identity } from "../../page/identity.js";
import { reporting } from "../../page/notices.js";
import { navigate } from "../../page/router.js";
import { describeClock } from "../clocks.js";
import { emptySeats, guestName, isChallenged, join, keepGuestName } from "./joining.js";
import { seatDisc, seatName } from "../names.js";
import { Reputations } from "../reputations.js";
import { forgetTable, savedTable } from "../tokens.js";

const MAX_NAME_LENGTH = 40;
// A class has many empty seats, and a list of them says nothing.
const MIN_LISTED = 4;

/** @param {Session} session */
export function lobby(session) {
  const reputations = new Reputations();

  /** @param {Client} client */
  const leave = (client) =>
    reporting(async () => {
      await client.leaveTable({ tableId: session.tableId });
      forgetTable(session.tableId);
      navigate({});
    });

  function entrance() {
    const { latest: table, tableId } = session;
    if (session.seat && !isChallenged(table)) return null;
    if (isChallenged(table)) {
      const decline = button(t("lobby.decline"), () => leave(api()));
      return h(
        "div.row",
        {},
        primary(t("lobby.accept"), () => join(tableId)),
        decline,
      );
    }
    const { invitation, opened } = savedTable(tableId);
    const isOpen = table.seats.some(({ state }) => state === "SEAT_STATE_OPEN");
    if (opened || !(invitation || (isOpen && identity.player))) return null;
    const props = { required: true, pattern: ".*\\S.*", maxlength: MAX_NAME_LENGTH };
    return form(
      () => join(tableId),
      h(
        "div.inline",
        {},
        !identity.player && field(t("account.title"), textBox(guestName(), keepGuestName, props)),
        h("button.primary", {}, t("lobby.join")),
      ),
    );
  }

  function controls() {
    const { latest: table, seat, client, guide } = session;
    const host = session.access.host(table);
    const isEnough = arrived(table) >= guide.game.minPlayers;
    const cancel = (/** @type {Client} */ host) =>
      confirm(t("lobby.confirm_cancel")) && session.change((it) => host.cancelTable(it));
    return h(
      "div.row",
      {},
      host && [
        table.seats.length > guide.game.minPlayers &&
          primary(t("lobby.start"), () => session.change((it) => host.startTable(it)), {
            disabled: !isEnough,
          }),
        button(t("lobby.cancel"), () => cancel(host)),
      ],
      !host && seat > 0 && !isChallenged(table) && button(t("lobby.leave"), () => leave(client)),
    );
  }

  function place(/** @type {Seat} */ { seat, state, playerId, bot }) {
    const { latest: table } = session;
    const host = session.access.host(table);
    const isTaken = state === "SEAT_STATE_TAKEN";
    const name = isTaken || playerId ? seatName(table, seat) : "";
    const isRemovable = isTaken && !bot && !session.seats.includes(seat);
    return h(
      "li",
      { class: { empty: !isTaken } },
      seatDisc(seat),
      h(
        "span.occupant",
        {},
        h("bdi", {}, name || t("lobby.empty")),
        h(
          "small",
          {},
          name && !isTaken && t("lobby.invited"),
          state === "SEAT_STATE_CLOSED" && t("lobby.declined"),
          isTaken && playerId && reputations.summary(playerId),
        ),
      ),
      host &&
        isRemovable &&
        button("✕", () => session.change((it) => host.removePlayer({ ...it, seat })), {
          "aria-label": t("lobby.remove", { name }),
          "data-help": t("lobby.remove", { name }),
        }),
    );
  }

  return () => {
    const { latest: table } = session;
    const lastTaken = table.seats.findLastIndex(({ state }) => state === "SEAT_STATE_TAKEN");
    const listed = Math.max(MIN_LISTED, lastTaken + 1);
    const counts = { count: arrived(table), seats: arrived(table) + emptySeats(table) };
    return panel(
      t("lobby.title"),
      h("p", {}, describeClock(table.clock), table.rated && ` · ${t("table.rated")}`),
      entrance(),
      controls(),
      h("p", { role: "status" }, h("b", {}, t("lobby.arrived", counts))),
      h("ol.places", {}, table.seats.slice(0, listed).map(place)),
    );
  };
}

/** @param {Table} table */
function arrived(table) {
  return table.seats.filter(({ state }) => state === "SEAT_STATE_TAKEN").length;
}
