// The signed-in player and their token, if there is one.

import { call } from "../api/calls.js";
import { currentRoute, replaceRoute } from "./router.js";
import { readStored, writeStored } from "./storage.js";

const THIRTY_DAYS = "2592000s";

/** `keyless` is whether the server lets a caller in with no credential. */
export const identity = { player: "", token: "", keyless: false };

export async function restoreIdentity() {
  const { player, token } = currentRoute();
  const linked = player && token ? { player, token } : null;
  if (linked) replaceRoute({ player: null, token: null });
  const admitted = await Promise.all([isAdmitted(""), linked && isAdmitted(linked.token)]);
  identity.keyless = admitted[0] === true;
  if (admitted[1] === true) return setPlayer(linked);

  const known = readStored("player");
  const stillAdmitted = known?.token && (await isAdmitted(known.token));
  setPlayer(stillAdmitted === true ? known : null);
  const refusal = admitted[1] || stillAdmitted;
  if (refusal instanceof Error) throw refusal;
}

/** A server with no keys issues a token for any name. */
export async function signIn(player) {
  const request = { playerId: player, ttl: THIRTY_DAYS, mayTranslate: true };
  setPlayer({ player, token: (await call("IssuePlayerToken", request)).token });
}

export function signOut() {
  setPlayer(null);
}

function setPlayer(holder) {
  Object.assign(identity, holder ?? { player: "", token: "" });
  writeStored("player", holder);
}

/** True, or the refusal. */
async function isAdmitted(token) {
  try {
    await call("ListGames", {}, { token });
    return true;
  } catch (error) {
    if (error.status === "UNAUTHENTICATED") return error;
    throw error;
  }
}
