// What has happened, newest first. Once the game is over, an entry shows the board as it was.

import { button, panel } from "../page/controls.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { seatDisc, wording } from "./names.js";

/** @import { Entry } from "./log-entries.js" */

/** @type {WeakMap<Entry, Child>} */
const contents = new WeakMap();

/** @param {Session} session @param {() => void} showBoard */
export function eventLog(session, showBoard) {
  const { latest, log, past, table } = session;
  const steps = new Set(latest.phase === "PHASE_ENDED" ? log.steps : []);

  function item(/** @type {Entry} */ entry) {
    if (!contents.has(entry)) {
      const lines = entry.events.map((event) => h("span.line", {}, wording(event, latest)));
      contents.set(entry, [entry.mover > 0 && seatDisc(entry.mover), h("span", {}, lines)]);
    }
    const show = () => past.replay(entry.version).then(showBoard);
    const props = { class: { entry: true }, "aria-current": entry.version === table.version };
    const content = contents.get(entry);
    return h(
      "li",
      {},
      steps.has(entry) ? button(content, show, props) : h("div.entry", {}, content),
    );
  }

  const eventful = log.entries.filter(({ events }) => events.length).reverse();
  return panel(
    t("table.log"),
    h("ol.log", { tabindex: 0, "aria-label": t("table.log") }, eventful.map(item)),
  );
}
