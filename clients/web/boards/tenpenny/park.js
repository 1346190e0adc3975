// A player's park, and what they have beside it.

import { explained, icon, sign } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { seatDisc, seatName } from "../../table/names.js";
import { grid } from "../grid.js";
import { shifted, tile, UNIT } from "../shapes.js";
import { describeLand, helpOnLand, land, landIn } from "./land.js";
import {
  advertising,
  benefits,
  CONCESSION,
  DECKS,
  explainPiece,
  money,
  viewOf,
  word,
} from "./symbols.js";

/** @import { tenpenny as types } from "../../api/rulekeeper.js" */

/** @param {Cell} cell */
export const cellName = ([x, y]) => `${x},${y}`;

/** @param {types.Park} park @returns {Bounds} */
export function boundsOfPark({ left, width, height }) {
  return { left, top: 1, width, height };
}

/**
 * @param {Session} session @param {number} seat @param {types.Park} park
 * @param {types.Park | undefined} before @param {Tool} tool
 */
export function parkGrid(session, seat, park, before, tool) {
  const view = viewOf(session.table);
  /** @param {Cell} cell */
  const tileOn = ([x, y]) =>
    park.tiles.find(({ cells }) => cells.some((cell) => cell.x === x && cell.y === y));
  /** @param {Cell} cell */
  const markOn = ([x, y]) => park.rows[y - 1][x - park.left];
  /** @type {import("../grid.js").Plan} */
  const plan = {
    id: `park-${seat}`,
    label: t("tenpenny.park_of", { name: seatName(session.table, seat) }),
    bounds: tool.piece?.bounds ?? boundsOfPark(park),
    name: cellName,
    describe(cell) {
      const over = tileOn(cell);
      return over ? pieceOf(over).name : describeLand(view, markOn(cell));
    },
    explain(cell) {
      const [over, help] = [tileOn(cell), helpOnLand(markOn(cell))];
      if (over) return explainPiece(session, pieceOf(over));
      return help ? `${describeLand(view, markOn(cell))}\n${session.rule(help)}` : undefined;
    },
    column: String,
    row: String,
  };
  const was = before ?? park;
  /** @param {string} name @param {types.Cell} corner @param {boolean} changed */
  const rectangle = (name, { x, y }, changed, width = 1, height = 1) =>
    h(name, {
      x: x * UNIT,
      y: y * UNIT,
      width: width * UNIT,
      height: height * UNIT,
      class: { changed },
    });
  const fences = park.boards.map(({ corner, width, height }, index) =>
    rectangle("rect.fence", corner, index >= was.boards.length, width, height),
  );
  const stumps = was.trees
    .filter(({ x, y }) => markOn([x, y]) === ".")
    .map((cell) => rectangle("rect.fence", cell, true));
  const tiles = park.tiles.map((each, index) => placed(each, index >= was.tiles.length));
  return grid(
    plan,
    tool,
    land(shifted(landIn(park.rows), park.left, 1)),
    fences,
    stumps,
    tiles,
    tool.preview?.(),
  );
}

/** @param {Session} session @param {types.Player} player @param {types.Player} [before] */
export function purse({ table, rule }, player, before = player) {
  const view = viewOf(table);
  /** @param {string} text @param {string} help */
  const tag = (text, help, changed = false, kind = "tag") =>
    h(`span.${kind}`, explained(rule(help), { class: { changed } }), text);
  return h(
    "div.purse",
    {},
    h(
      "div.row",
      {},
      h("h2", {}, seatDisc(player.seat), h("bdi", {}, seatName(table, player.seat))),
      tag(money(player.money), "help.money", player.money !== before.money, "cash"),
      view.shovelSeat === player.seat &&
        tag(t("tenpenny.shovel"), "how_to_play.symbols.shovel", false, "tag.due"),
      view.extraWorkerSeat === player.seat &&
        tag(t("tenpenny.extra_worker"), "help.extra_worker", false, "tag.due"),
    ),
    h(
      "div.row",
      {},
      tag(
        t("tenpenny.income", { amount: player.income }),
        "help.income",
        player.income !== before.income,
      ),
      tag(
        t("tenpenny.vp_tokens", { count: player.vpTokens }),
        "help.vp_tokens",
        player.vpTokens !== before.vpTokens,
      ),
      tag(t("tenpenny.workers", { count: player.workersLeft }), "help.workers"),
    ),
  );
}

/** The cards of what a player has built. @param {Session} session @param {types.Player} player */
export function holdings(session, { park }) {
  if (!park?.tiles.length) return null;
  const lines = park.tiles.map((each) =>
    h(
      "li",
      { "data-help": explainPiece(session, pieceOf(each)) },
      icon(symbolOf(each)),
      h("b", {}, pieceOf(each).name),
      benefits(viewOf(session.table), pieceOf(each)),
      h("small", {}, advertising(pieceOf(each))),
      each.advertised && sign("📣", t("tenpenny.advertised")),
    ),
  );
  return h(
    "ul.holdings",
    { "aria-label": t("tenpenny.built", { count: park.tiles.length }) },
    lines,
  );
}

/**
 * Before there is a park, nothing is measured.
 * @param {Session} session @param {types.HeldGoal} held @param {types.Player} player
 */
export function goalText(session, { goal, value, met }, { park }) {
  const progress = met ? t("tenpenny.goal_met", { value }) : t("tenpenny.goal_unmet", { value });
  return [
    h("b", {}, goal.name),
    h("span", {}, goal.description),
    h("small", {}, session.rule("help.goal")),
    park && h("small", { class: { met } }, met && icon("✓"), progress),
  ];
}

/** @param {Session} session @param {types.Player} player */
export function goals(session, player) {
  const cards = player.goals.map((held) => h("li.goal", {}, goalText(session, held, player)));
  return h("ul.goals", { "aria-label": t("tenpenny.goals") }, cards);
}

/** @param {types.Tile} tile */
function pieceOf({ attraction, concession }) {
  return /** @type {import("./symbols.js").Piece} */ (attraction ?? concession);
}

/** @param {types.Tile} tile */
function symbolOf({ attraction }) {
  return attraction ? DECKS[word(attraction.deck)] : CONCESSION;
}

/** @param {types.Tile} each @param {boolean} changed */
function placed(each, changed) {
  const kind = each.attraction ? `deck-${word(each.attraction.deck)}` : "concession";
  return tile(
    each.cells.map(({ x, y }) => [x, y]),
    changed ? `${kind}.changed` : kind,
    symbolOf(each),
  );
}
