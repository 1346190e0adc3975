// Named players' profiles, and the thumbs that this player gives them.

import { call } from "../api/calls.js";
import { button, icon } from "../page/controls.js";
import { h } from "../page/dom.js";
import { identity } from "../page/identity.js";
import { reporting } from "../page/notices.js";
import { t } from "../page/i18n.js";

export function reputations(session) {
  const known = new Map();
  const ask = (name, request) => call(name, request, identity);
  const mayRate = (playerId) => Boolean(identity.player) && identity.player !== playerId;

  async function load(entry, playerId) {
    const pair = { playerId: identity.player, targetId: playerId };
    const replies = await Promise.all([
      ask("GetReputation", { playerId }),
      mayRate(playerId) && ask("GetThumb", pair),
    ]);
    Object.assign(entry, ...replies);
  }

  function thumb(entry, playerId, kind, symbol, count, label) {
    if (!mayRate(playerId))
      return h("span", { role: "img", "aria-label": label }, icon(symbol), count);
    const given = entry.thumb === kind;
    const toggle = async () => {
      await ask("SetThumb", {
        playerId: identity.player,
        targetId: playerId,
        thumb: given ? "THUMB_NONE" : kind,
      });
      await load(entry, playerId);
    };
    return button([icon(symbol), count], () => reporting(toggle), {
      "aria-pressed": given,
      "aria-label": label,
    });
  }

  return (playerId) => {
    // A seat token gives no access to profiles.
    if (!identity.token && !identity.keyless) return null;
    if (!known.has(playerId)) known.set(playerId, {});
    const entry = known.get(playerId);
    if (entry.phase !== session.table.phase) {
      entry.phase = session.table.phase;
      reporting(() => load(entry, playerId));
    }
    if (!entry.reputation) return null;

    const { thumbsUp, thumbsDown, games, finishedPercent, latePercent, flagged } = entry.reputation;
    const record = { games, finished: Math.floor(finishedPercent), late: Math.ceil(latePercent) };
    return h(
      "div.reputation",
      {},
      thumb(entry, playerId, "THUMB_UP", "👍", thumbsUp, t("reputation.up", { count: thumbsUp })),
      thumb(
        entry,
        playerId,
        "THUMB_DOWN",
        "👎",
        thumbsDown,
        t("reputation.down", { count: thumbsDown }),
      ),
      h("span", {}, games ? t("reputation.record", record) : t("reputation.newcomer")),
      flagged && h("span.tag.warning", {}, t("reputation.flagged")),
    );
  };
}
