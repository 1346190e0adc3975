// What has just happened, at the board. Its size is fixed, so that news moves nothing.

import { gamePage } from "../boards/choice.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { wording } from "./names.js";

const MAX_EVENTS = 40;
const STRIKING =
  /\.(swapped|undo_declined|undone|no_agreement|last_ballot|tie_broken\w*|out_of_time|resigned|expelled)$/;

/** @param {Session} session */
export function news(session) {
  const minor = gamePage(session.latest.game).minorEvents ?? [];
  const isNews = (/** @type {GameEvent} */ { key }) =>
    !minor.some((name) => key.endsWith(`.${name}`));
  const said = (/** @type {GameEvent} */ event) => wording(event, session.latest);
  const line = (/** @type {GameEvent} */ event) =>
    h(STRIKING.test(event.key) ? "mark" : "span", {}, said(event), " ");
  const newestFirst = recentEntries(session, isNews).reverse();
  const events = newestFirst.flatMap((entry) => entry.events.filter(isNews));
  const announced = session.log.live.filter(isNews).map(said);
  return [
    h(
      "div.news",
      { role: "group", tabindex: 0, "aria-label": t("table.news"), key: events[0] },
      h("p", {}, events.slice(0, MAX_EVENTS).map(line)),
    ),
    h("p.unseen", { "aria-live": "polite" }, announced.join(" ")),
  ];
}

/**
 * From the viewer's last move on, or else from the last move that made any news.
 * @param {Session} session @param {(event: GameEvent) => boolean} isNews
 */
function recentEntries({ log, seat, replayed, guide }, isNews) {
  const { entries, start } = log;
  if (replayed) return entries.filter(({ version }) => version === replayed.version);
  const own = guide.game.cooperative
    ? -1
    : entries.findLastIndex(({ mover }) => mover && mover === seat);
  const last = entries.findLastIndex(({ mover, events }) => mover && events.some(isNews));
  const from = [own, last, start].find((index) => index >= 0);
  // A game's opening deal is on the board already.
  const opening = {
    events: entries[start]?.events.filter(({ key }) => key.startsWith("table.")) ?? [],
  };
  return from === start ? [opening, ...entries.slice(start + 1)] : entries.slice(from);
}
