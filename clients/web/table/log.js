// What has happened, newest first.

import { panel } from "../page/controls.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { seatDisc } from "./names.js";

const entries = new WeakMap();

export function eventLog(session) {
  const told = session.log.filter(({ events }) => events.length).reverse();
  return panel(
    t("table.log"),
    h("ol.log", { tabindex: 0, "aria-label": t("table.log") }, told.map(entry)),
    h("p.unseen", { "aria-live": "polite" }, session.news.map((event) => event.text).join(" ")),
  );
}

function entry(told) {
  if (!entries.has(told)) {
    const lines = told.events.map((event) => h("p", {}, event.text));
    entries.set(told, h("li", {}, told.mover > 0 && seatDisc(told.mover), h("div", {}, lines)));
  }
  return entries.get(told);
}
