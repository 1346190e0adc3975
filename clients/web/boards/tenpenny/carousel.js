// The Builder: six decks round the carousel, with today's prices.

import { button, icon } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { seatDisc } from "../../table/names.js";
import { shapeIn, thumbnail } from "../shapes.js";
import { tileTool } from "./tools.js";
import { benefits, DECKS, money, priceChange, word } from "./symbols.js";

const RADIUS = 50;
// Clockwise from the top left, as the cards lie.
const FIRST_ANGLE = -180;

export function carousel(session, picker) {
  const { view } = session.table;
  return h(
    "section.panel.builder",
    { "aria-label": t("tenpenny.builder") },
    h("h2", {}, t("tenpenny.builder"), h("span.tag", {}, t("tenpenny.round", view))),
    h(
      "div.carousel",
      {},
      view.builderSpaces.map((space) => card(session, space, picker)),
      wheel(view),
    ),
  );
}

function card(
  session,
  { deck, name, top, cardsLeft, price, takenBy, priceChange: change },
  picker,
) {
  const colour = `deck-${word(deck)}`;
  const prefix = `build ${word(deck)}`;
  const banner = h(
    "span.banner",
    {},
    icon(DECKS[word(deck)]),
    h("span.deck", {}, name),
    takenBy > 0 &&
      h(
        "span.taken",
        { title: t("tenpenny.taken") },
        seatDisc(takenBy),
        h("span.unseen", {}, t("tenpenny.taken")),
      ),
    h("small", {}, `×${cardsLeft}`),
  );
  if (!top) return h(`div.card.${colour}.dim`, {}, banner, h("span.body", {}, t("tenpenny.empty")));

  const body = h(
    "span.body",
    {},
    h("b", {}, top.name),
    h(
      "span.offer",
      {},
      thumbnail(shapeIn(top.shape), colour, [5, 3]),
      h(
        "span.price",
        {},
        h("span.cash", {}, money(price)),
        h("small", {}, `${money(top.cost)} ${priceChange(change)}`),
      ),
    ),
    benefits(session.table.view, top),
    top.advertisingVp > 0 &&
      h(
        "small",
        {},
        t("tenpenny.advertising", { price: top.advertisingCost, vp: top.advertisingVp }),
      ),
  );
  const pick = () => picker.take((park) => tileTool(session, park, prefix, top.shape, colour));
  return button([banner, body], pick, picker.props(prefix, { card: true, [colour]: true }));
}

function wheel(view) {
  const point = (degrees, radius) =>
    [Math.cos, Math.sin].map((of) => (radius * of((degrees * Math.PI) / 180)).toFixed(1));
  const step = 360 / view.builderSpaces.length;
  const wedges = view.builderSpaces.map(({ deck, priceChange: change }, index) => {
    const start = FIRST_ANGLE + index * step;
    const d = `M0 0L${point(start, RADIUS)}A${RADIUS} ${RADIUS} 0 0 1 ${point(start + step, RADIUS)}z`;
    const [x, y] = point(start + step / 2, RADIUS * 0.66);
    return [h(`path.deck-${word(deck)}`, { d }), h("text", { x, y }, priceChange(change))];
  });
  const hub = [h("circle", { r: 15 }), h("text.hub", {}, "🎠")];
  return h("svg.wheel", { viewBox: "-52 -52 104 104", "aria-hidden": true }, wedges, hub);
}
