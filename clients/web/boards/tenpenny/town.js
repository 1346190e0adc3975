// The four other places to send a worker.

import { button, explained, icon } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { seatDisc } from "../../table/names.js";
import { shapeIn, thumbnail } from "../shapes.js";
import { landPicture } from "./land.js";
import { benefits, explainPiece, money, viewOf, word } from "./symbols.js";
import { anyCells, expansionTool, TreeSelection, tileTool } from "./tools.js";

/** @import { tenpenny as types } from "../../api/rulekeeper.js" */

/** The kind of concession in each place, as it was last drawn. @type {WeakMap<Session, string[]>} */
const places = new WeakMap();

/** @param {Session} session @param {import("./picker.js").Picker} picker @param {types.View | null} before */
export function town(session, picker, before) {
  const view = viewOf(session.table);
  const was = before ?? view;
  const rule = (/** @type {string} */ place) => session.rule(`how_to_play.turn.${place}`);
  const workersAt = (/** @type {string} */ verb) =>
    h(
      "span.workers",
      {},
      view.workers
        .filter(({ action }) => word(action) === verb)
        .map(({ seat }) => seatDisc(seat, session.table)),
    );
  /** @param {string} title @param {string} verb @param {string} place */
  const heading = (title, verb, place) =>
    h("h2", {}, h("span", explained(rule(place)), title), workersAt(verb));

  /** @param {string} verb @param {string} symbol @param {Child[]} texts @param {string} place @param {() => unknown} act */
  function actionButton(verb, symbol, [title, help], place, act) {
    const label = [
      icon(symbol),
      h("span", {}, h("b", {}, title), h("small", {}, help)),
      workersAt(verb),
    ];
    return button(label, act, picker.props(verb, { action: true }, rule(place)));
  }

  /** @param {types.Concession} piece */
  function concession(piece) {
    const prefix = `contract ${piece.id}`;
    const [count, counted] = [view, was].map(
      (each) => each.concessions.filter(({ id }) => id === piece.id).length,
    );
    const text = h(
      "span",
      {},
      h("b", {}, piece.name, count > 1 && ` ×${count}`),
      benefits(view, piece),
    );
    const pick = () =>
      picker.take((park) => tileTool(session, park, prefix, piece.shape, "concession"));
    const obstacle = picker.obstacle(prefix, anyCells(piece.shape));
    const classes = { action: true, changed: count !== counted };
    return button(
      [thumbnail(shapeIn(piece.shape), "concession", [3, 3]), text],
      pick,
      picker.props(prefix, classes, explainPiece(session, piece), obstacle),
    );
  }

  /** @param {types.Pile} pile @param {number} index */
  function expansion({ number, top, price, boardsLeft }, index) {
    if (!top) return h("div.action.dim", {}, t("tenpenny.empty"));
    const prefix = `expand ${number}`;
    const label = [
      h("span", {}, h("b", {}, top.name), " ", h("small", {}, `${money(price)} · ×${boardsLeft}`)),
      h("span.faces", {}, landPicture(view, top.faceA), landPicture(view, top.faceB)),
    ];
    const pick = () => picker.take((park) => expansionTool(session, park, number, top));
    const classes = { action: true, changed: was.piles[index].top?.id !== top.id };
    return button(
      label,
      pick,
      picker.props(prefix, classes, rule("realtor"), picker.obstacle(prefix, "left a 0 1")),
    );
  }

  const kinds = new Map(view.concessions.map((each) => [each.id, each]));
  const placed = inTheirPlaces([...kinds.keys()], places.get(session) ?? []);
  places.set(session, placed);
  const offered = placed
    .map((id) => kinds.get(id))
    .map((kind) => (kind ? concession(kind) : h("div")));
  return h(
    "section.panel.town",
    { "aria-label": t("tenpenny.town") },
    h(
      "div.actions",
      {},
      actionButton("bank", "💰", [t("tenpenny.banker"), t("tenpenny.banker_help")], "banker", () =>
        session.play("bank"),
      ),
      actionButton(
        "clear",
        "🪓",
        [t("tenpenny.arborist"), t("tenpenny.arborist_help")],
        "arborist",
        () => picker.take(() => new TreeSelection(session)),
      ),
    ),
    heading(t("tenpenny.realtor"), "expand", "realtor"),
    h("div.actions.piles", {}, view.piles.map(expansion)),
    heading(t("tenpenny.contractor"), "contract", "contractor"),
    h("div.actions", {}, offered),
  );
}

/**
 * One that has gone leaves a gap, "", which a new one fills.
 * @param {string[]} ids @param {string[]} before
 */
function inTheirPlaces(ids, before) {
  const added = ids.filter((id) => !before.includes(id));
  const kept = before.map((id) => (ids.includes(id) ? id : (added.shift() ?? "")));
  return [...kept, ...added];
}
