// Taking a seat.

import { clientFor } from "../../api/client.js";
import { t } from "../../page/i18n.js";
import { api, identity } from "../../page/identity.js";
import { reporting } from "../../page/notices.js";
import { navigate } from "../../page/router.js";
import { readStored, writeStored } from "../../page/storage.js";
import { saveSeats, savedTable } from "../tokens.js";

let isJoining = false;

/** The name that a guest last gave at this browser. @returns {string} */
export function guestName() {
  return readStored("name") ?? "";
}

/** @param {string} name */
export function keepGuestName(name) {
  writeStored("name", name);
}

/** @param {Table} table */
export function emptySeats(table) {
  return table.seats.filter(({ state }) => /OPEN|INVITED/.test(state)).length;
}

/** Whether a seat waits for the signed-in player by name. @param {Table} table */
export function isChallenged(table) {
  return table.seats.some(
    ({ state, playerId }) =>
      state === "SEAT_STATE_INVITED" && playerId && playerId === identity.player,
  );
}

/** The last seat starts the game, so any warning about who is there comes first. @param {string} tableId */
export async function join(tableId) {
  if (isJoining) return;
  isJoining = true;
  await reporting(async () => {
    const { invitation } = savedTable(tableId);
    const client = identity.player ? api() : clientFor(invitation);
    const request = identity.player
      ? { tableId, invitation }
      : { tableId, displayName: guestName().trim() };
    const { events = [] } = await client.joinTable({ ...request, validateOnly: true });
    const warnings = events.map((event) => event.text);
    if (warnings.length && !confirm([...warnings, t("lobby.join_anyway")].join("\n"))) return;
    const { table, seatToken } = await client.joinTable(request);
    saveSeats(table, [seatToken]);
    navigate({ table: tableId });
  });
  isJoining = false;
}
