// The seat and spectator tokens that this browser has been given. Seat 0 is a spectator.

import { call } from "../api/calls.js";
import { currentRoute, replaceRoute } from "../page/router.js";
import { identity } from "../page/identity.js";
import { readStored, writeStored } from "../page/storage.js";

const MAX_TABLES = 200;

/** Newest first. Each has `tokens` by seat, our `seats` and, if we `opened` it, the `invited`. */
export function savedTables() {
  return readStored("tables") ?? [];
}

export function savedTable(id) {
  return savedTables().find((each) => each.id === id) ?? { tokens: {}, seats: [], invited: [] };
}

export function saveTokens(table, seatTokens, roles) {
  const saved = {
    ...savedTable(table.id),
    id: table.id,
    game: table.game,
    created: table.createTime,
    ...roles,
  };
  for (const { seat, token } of seatTokens) saved.tokens[seat] = token;
  const others = savedTables().filter((each) => each.id !== table.id);
  writeStored("tables", [saved, ...others].slice(0, MAX_TABLES));
}

export function forgetTable(id) {
  writeStored(
    "tables",
    savedTables().filter((each) => each.id !== id),
  );
}

export function credentialFor(id, seat = 0) {
  return savedTable(id).tokens[seat] ?? identity.token;
}

/** Moves a link's token out of the address, where it would be seen and passed on by mistake. */
export async function saveLinkToken() {
  const { table: tableId, token } = currentRoute();
  if (!tableId || !token) return;
  const { table } = await call("GetTable", { tableId }, { token });
  const seat = table.viewerSeat;
  const { seats } = savedTable(tableId);
  saveTokens(table, [{ seat, token }], { seats: seats.length || !seat ? seats : [seat] });
  replaceRoute({ token: null, seat: seat || null });
}
