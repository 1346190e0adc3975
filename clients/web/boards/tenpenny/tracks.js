// Thrill, Awe and Joy, with each player's disc.

import { icon, panel } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { seatDisc } from "../../table/names.js";
import { TRACKS, word } from "./symbols.js";

export function tracks(view) {
  const longest = Math.max(...view.tracks.map(({ layout }) => layout.length));
  return panel(
    t("tenpenny.tracks"),
    h("div.tracks", { style: { "--spaces": longest } }, view.tracks.map(track)),
  );
}

function track({ layout, discs }) {
  const spaces = Array.from({ length: layout.length }, (_, index) => {
    const number = index + 1;
    const sunny = number >= layout.firstSunSpace;
    const stack = discs.filter(({ space }) => space === number).map(({ seat }) => seatDisc(seat));
    return h("span.space", { class: { sunny } }, stack.length ? stack : sunny ? "☀" : number);
  });
  const order = discs.map((disc) => t("tenpenny.disc", disc)).join(" ");
  return [
    h("b", {}, icon(TRACKS[word(layout.track)]), layout.name),
    h(
      "span.spaces",
      order ? { role: "img", "aria-label": order } : { "aria-hidden": true },
      spaces,
    ),
  ];
}
