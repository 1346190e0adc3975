// Steps through a finished game, by buttons and keys.

import { clamp } from "../../boards/shapes.js";
import { button } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";

/** @type {Record<string, number>} */
const STRIDES = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };

/** @param {Session} session */
export function replayControls(session) {
  const { steps } = session.log;
  if (steps.length < 2) return null;
  const place = placeIn(session);
  /** @param {string} symbol @param {string} label @param {string} key */
  const control = (symbol, label, key) =>
    button(symbol, () => step(session, STRIDES[key]), {
      repeatable: true,
      "aria-label": label,
      "data-help": label,
      "aria-keyshortcuts": key,
      "aria-disabled": STRIDES[key] < 0 ? place === 0 : place === steps.length - 1,
    });
  return h(
    "div.panel.floating.replay",
    { role: "group", "aria-label": t("replay.title") },
    control("⇤", t("replay.first"), "Home"),
    control("←", t("replay.previous"), "ArrowLeft"),
    control("→", t("replay.next"), "ArrowRight"),
    control("⇥", t("replay.last"), "End"),
    h(
      "span",
      { role: "status" },
      t("replay.place", { move: session.table.moveCount, moves: session.latest.moveCount }),
    ),
  );
}

/** @param {Session} session @param {KeyboardEvent} event */
export function onReplayKey(session, event) {
  if (session.latest.phase !== "PHASE_ENDED" || !Object.hasOwn(STRIDES, event.key)) return;
  event.preventDefault();
  step(session, STRIDES[event.key]);
}

/** @param {Session} session */
function placeIn({ log, past }) {
  const { steps } = log;
  return past.wanted ? steps.findIndex(({ version }) => version === past.wanted) : steps.length - 1;
}

/** @param {Session} session @param {number} stride */
function step(session, stride) {
  const { steps } = session.log;
  const entry = steps[clamp(placeIn(session) + stride, 0, steps.length - 1)];
  if (entry) session.past.replay(entry.version);
}
