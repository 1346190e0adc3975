// The seat and spectator tokens that this browser has been given. Seat 0 is a spectator.

import { call } from "../api/calls.js";
import { address, amend } from "../page/address.js";
import { identity } from "../page/identity.js";
import { recall, remember } from "../page/memory.js";

const MAX_TABLES = 200;

/** Newest first. Each has `tokens` by seat, our own `seats`, and if we `opened` it those `invited`. */
export function keptTables() {
  return recall("tables") ?? [];
}

export function keptTable(id) {
  return keptTables().find((each) => each.id === id) ?? { tokens: {}, seats: [], invited: [] };
}

export function keep(table, seatTokens, roles) {
  const kept = {
    ...keptTable(table.id),
    id: table.id,
    game: table.game,
    created: table.createTime,
    ...roles,
  };
  for (const { seat, token } of seatTokens) kept.tokens[seat] = token;
  const others = keptTables().filter((each) => each.id !== table.id);
  remember("tables", [kept, ...others].slice(0, MAX_TABLES));
}

export function forget(id) {
  remember(
    "tables",
    keptTables().filter((each) => each.id !== id),
  );
}

export function credentialFor(id, seat = 0) {
  return keptTable(id).tokens[seat] ?? identity.token;
}

/** Moves a link's token out of the address, where it would be seen and passed on by mistake. */
export async function keepLinkToken() {
  const { table: tableId, token } = address();
  if (!tableId || !token) return;
  const { table } = await call("GetTable", { tableId }, { token });
  const seat = table.viewerSeat;
  const { seats } = keptTable(tableId);
  keep(table, [{ seat, token }], { seats: seats.length || !seat ? seats : [seat] });
  amend({ token: null, seat: seat || null });
}
