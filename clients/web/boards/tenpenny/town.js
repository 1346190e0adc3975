// The four other places to send a worker.

import { button, icon } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { seatDisc } from "../../table/names.js";
import { shapeIn, thumbnail } from "../shapes.js";
import { TreeSelection, expansionTool, tileTool } from "./tools.js";
import { landPicture } from "./land.js";
import { benefits, money, word } from "./symbols.js";

export function town(session, picker) {
  const { view } = session.table;
  const workersAt = (verb) =>
    view.workers.filter(({ action }) => word(action) === verb).map(({ seat }) => seatDisc(seat));
  const heading = (title, verb) => h("h2", {}, title, h("span.workers", {}, workersAt(verb)));

  function actionButton(verb, symbol, title, help, act) {
    const label = [
      icon(symbol),
      h("span", {}, h("b", {}, title), h("small", {}, help)),
      h("span.workers", {}, workersAt(verb)),
    ];
    return button(label, act, picker.props(verb, { action: true }));
  }

  function concession(piece) {
    const prefix = `contract ${piece.id}`;
    const count = view.concessions.filter(({ id }) => id === piece.id).length;
    const text = h(
      "span",
      {},
      h("b", {}, piece.name, count > 1 && ` ×${count}`),
      benefits(view, piece),
    );
    const pick = () =>
      picker.take((park) => tileTool(session, park, prefix, piece.shape, "concession"));
    return button(
      [thumbnail(shapeIn(piece.shape), "concession", [3, 3]), text],
      pick,
      picker.props(prefix, { action: true }),
    );
  }

  function pile(each) {
    if (!each.top) return h("div.action.dim", {}, t("tenpenny.empty"));
    const label = [
      h(
        "span",
        {},
        h("b", {}, each.top.name),
        h("small", {}, `${money(each.price)} · ×${each.boardsLeft}`),
      ),
      h("span.faces", {}, landPicture(view, each.top.faceA), landPicture(view, each.top.faceB)),
    ];
    const pick = () => picker.take((park) => expansionTool(session, park, each));
    return button(label, pick, picker.props(`expand ${each.number}`, { action: true }));
  }

  const kinds = new Map(view.concessions.map((each) => [each.id, each]));
  return h(
    "section.panel.town",
    { "aria-label": t("tenpenny.town") },
    h(
      "div.actions",
      {},
      actionButton("bank", "💰", t("tenpenny.banker"), t("tenpenny.banker_help"), () =>
        session.play("bank"),
      ),
      actionButton("clear", "🪓", t("tenpenny.arborist"), t("tenpenny.arborist_help"), () =>
        picker.take(() => new TreeSelection(session)),
      ),
    ),
    heading(t("tenpenny.contractor"), "contract"),
    h("div.actions", {}, [...kinds.values()].map(concession)),
    heading(t("tenpenny.realtor"), "expand"),
    h("div.actions", {}, view.piles.map(pile)),
  );
}
