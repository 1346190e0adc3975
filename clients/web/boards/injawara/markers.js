// The eight goals' markers on the score track.

import { panel, primary, sign } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { mdgBadge } from "./pieces.js";

export function markers(session, selection) {
  const { view } = session.table;

  function marker({ mdg, name, box, value, ticked }) {
    const move = selection.moveOnMarker(mdg);
    const boxes = view.track
      .slice(1)
      .map((_, index) => h("span", { class: { reached: index < box } }));
    const raise = () =>
      primary("+", () => session.play(move), { "aria-label": t("injawara.raise", { mdg: name }) });
    return h(
      `li.mdg-${mdg}`,
      {},
      mdgBadge(mdg),
      h("span.name", {}, name, ticked && sign("✓", t("injawara.ticked"))),
      h("span.boxes", { "aria-hidden": true }, "💀", boxes),
      h("b", {}, view.threatenedMdgs.includes(mdg) && sign("▼", t("injawara.threatened")), value),
      selection.isLegal(move) && raise(),
    );
  }
  const ticks = (all) => `${all.filter(({ ticked }) => ticked).length}/${all.length}`;
  return panel(
    t("injawara.markers"),
    h("ol.markers", {}, view.markers.map(marker)),
    h(
      "small",
      {},
      t("injawara.ticks", { goals: ticks(view.markers), regions: ticks(view.regions) }),
      " · ▼ ",
      t("injawara.threatened"),
    ),
  );
}
