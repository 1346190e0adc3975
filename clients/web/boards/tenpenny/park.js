// A player's park, and what they have beside it.

import { icon, sign } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { seatDisc, seatName } from "../../table/names.js";
import { grid } from "../grid.js";
import { shifted, tile, UNIT } from "../shapes.js";
import { describeLand, land, landIn } from "./land.js";
import { benefits, CONCESSION, DECKS, money, word } from "./symbols.js";

export const cellName = ([x, y]) => `${x},${y}`;

export function boundsOfPark({ left, width, height }) {
  return { left, top: 1, width, height };
}

export function parkGrid(table, { seat, park }, tool) {
  const describe = ([x, y]) => {
    const over = park.tiles.find(({ cells }) => cells.some((cell) => cell.x === x && cell.y === y));
    return over ? pieceOf(over).name : describeLand(table.view, park.rows[y - 1][x - park.left]);
  };
  const plan = {
    id: `park-${seat}`,
    label: t("tenpenny.park_of", { name: seatName(table, seat) }),
    bounds: tool.piece?.bounds ?? boundsOfPark(park),
    name: cellName,
    describe,
    column: String,
    row: String,
  };
  const fences = park.boards.map(({ corner, width, height }) =>
    h("rect.fence", {
      x: corner.x * UNIT,
      y: corner.y * UNIT,
      width: width * UNIT,
      height: height * UNIT,
    }),
  );
  return grid(
    plan,
    tool,
    land(shifted(landIn(park.rows), park.left, 1)),
    fences,
    park.tiles.map(placed),
    tool.preview?.(),
  );
}

export function purse(table, player) {
  const { view } = table;
  return h(
    "div.purse",
    {},
    h("h2", {}, seatDisc(player.seat), h("bdi", {}, seatName(table, player.seat))),
    h("span.cash", {}, money(player.money)),
    h("span.tag", {}, t("tenpenny.income", { amount: player.income })),
    h("span.tag", {}, t("tenpenny.vp_tokens", { count: player.vpTokens })),
    h("span.tag", {}, t("tenpenny.workers", { count: player.workersLeft })),
    view.shovelSeat === player.seat && h("span.tag.due", {}, t("tenpenny.shovel")),
    view.extraWorkerSeat === player.seat && h("span.tag.due", {}, t("tenpenny.extra_worker")),
  );
}

/** The cards of what a player has built. */
export function holdings(view, { park }) {
  if (!park?.tiles.length) return null;
  const line = (each) =>
    h(
      "li",
      {},
      icon(symbolOf(each)),
      h("b", {}, pieceOf(each).name),
      benefits(view, pieceOf(each)),
      each.advertised && sign("📣", t("tenpenny.advertised")),
    );
  const summary = h("summary", {}, t("tenpenny.built", { count: park.tiles.length }));
  return h("details", {}, summary, h("ul.holdings", {}, park.tiles.map(line)));
}

export function goalText({ goal, value, met }) {
  const progress = met ? t("tenpenny.goal_met", { value }) : t("tenpenny.goal_unmet", { value });
  return [
    h("b", {}, goal.name),
    h("span", {}, goal.description),
    h("small", { class: { met } }, met && icon("✓"), progress),
  ];
}

export function goals(player) {
  return h(
    "ul.goals",
    { "aria-label": t("tenpenny.goals") },
    player.goals.map((held) => h("li.goal", {}, goalText(held))),
  );
}

const pieceOf = (each) => each.attraction ?? each.concession;
const symbolOf = ({ attraction }) => (attraction ? DECKS[word(attraction.deck)] : CONCESSION);

function placed(each) {
  const kind = each.attraction ? `deck-${word(each.attraction.deck)}` : "concession";
  return tile(
    each.cells.map(({ x, y }) => [x, y]),
    each.latest ? `${kind}.latest` : kind,
    symbolOf(each),
  );
}
