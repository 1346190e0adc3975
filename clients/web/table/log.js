// What has happened, newest first.

import { panel } from "../page/controls.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { seatDisc } from "./names.js";

const entries = new WeakMap();

export function eventLog(session) {
  const eventful = session.log.filter(({ events }) => events.length).reverse();
  return panel(
    t("table.log"),
    h("ol.log", { tabindex: 0, "aria-label": t("table.log") }, eventful.map(entry)),
    h("p.unseen", { "aria-live": "polite" }, session.news.map((event) => event.text).join(" ")),
  );
}

function entry(version) {
  if (!entries.has(version)) {
    const lines = version.events.map((event) => h("p", {}, event.text));
    entries.set(
      version,
      h("li", {}, version.mover > 0 && seatDisc(version.mover), h("div", {}, lines)),
    );
  }
  return entries.get(version);
}
