// The pictures that stand for decks and tracks, and their words in notation.

import { sign } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";

export const DECKS = {
  souvenir: "🎁",
  west: "🤠",
  scifi: "🚀",
  undersea: "🐙",
  fantasy: "🏰",
  prehistoric: "🦕",
};
export const TRACKS = { thrill: "⚡", awe: "🔮", joy: "🎈" };
export const CONCESSION = "🍿";

/** "DECK_WEST" is "west". */
export function word(value) {
  return value.slice(value.indexOf("_") + 1).toLowerCase();
}

export function money(amount) {
  return t("tenpenny.money", { amount });
}

export function priceChange(amount) {
  return `${amount > 0 ? "+" : amount < 0 ? "−" : "±"}${money(Math.abs(amount))}`;
}

export function trackName(view, track) {
  return view.tracks.find(({ layout }) => word(layout.track) === track).layout.name;
}

/** What an attraction or a concession gives. */
export function benefits(view, { vp, income, steps = {} }) {
  const climbed = Object.keys(TRACKS).filter((track) => steps[track]);
  return h(
    "span.benefits",
    {},
    vp > 0 && h("span.vp", {}, t("tenpenny.vp", { vp })),
    income > 0 && h("span", {}, t("tenpenny.adds_income", { amount: income })),
    climbed.map((track) =>
      h("span", {}, sign(TRACKS[track], trackName(view, track)), `+${steps[track]}`),
    ),
  );
}
