// Reads what has happened at a table, without its views.

import { call } from "./calls.js";

/** Each version's events and move, from the first up to `lastVersion`. */
export async function versionsUpTo(lastVersion, request, token) {
  const versions = [];
  let pageToken;
  do {
    const page = await call("ListTableEvents", { ...request, pageToken }, { token });
    versions.push(...page.versions.filter(({ version }) => version <= lastVersion));
    pageToken = page.nextPageToken;
  } while (pageToken && versions.length < lastVersion);
  return versions;
}
