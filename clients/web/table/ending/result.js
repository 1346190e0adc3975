// How the game ended, with the score line by line.

import { floatingPanel, icon, sign } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { listOf, t } from "../../page/i18n.js";
import { seatDisc, seatName, wording } from "../names.js";

/** @import { Score } from "../../api/rulekeeper.js" */

/** @param {Session} session @param {Child} next What can be done now. */
export function result(session, next) {
  const { latest: table, guide, log } = session;
  const { winners = [], scores = [] } = table.status ?? {};
  const team = guide.game.cooperative;
  const reason = table.endReason.replace("END_REASON_", "").toLowerCase();
  const tieBreaks = team ? [] : (log.entries.at(-1)?.events ?? []).filter(isTieBreak);
  return floatingPanel(
    [winners.length > 0 && icon("🏆"), headline(session)],
    { "aria-label": t("result.title"), class: { result: true }, open: !session.past.hasReplayed },
    h(
      "p",
      {},
      t(`ending.${reason}`),
      tieBreaks.map((event) => [" ", h("b", {}, wording(event, table))]),
    ),
    next,
    scores.length > 0 &&
      h(
        "div.scroller",
        { tabindex: 0, role: "group", "aria-label": t("table.score") },
        scoreSheet(table, team ? scores.slice(0, 1) : scores, team),
      ),
  );
}

/** @param {Session} session */
export function headline({ latest: table, guide }) {
  const winners = table.status?.winners ?? [];
  if (guide.game.cooperative && table.endReason === "END_REASON_COMPLETED")
    return winners.length ? t("result.team_won") : t("result.team_lost");
  if (table.rematchOf && !table.view) return t("result.no_rematch");
  if (!winners.length) return t("result.no_winner");
  return t("result.won", { names: listOf(winners.map((seat) => seatName(table, seat))) });
}

/** @param {GameEvent} event */
function isTieBreak({ key }) {
  return key.includes(".tie_broken");
}

/** @param {Table} table @param {Score[]} scores @param {boolean} team */
function scoreSheet(table, scores, team) {
  const lines = new Map(
    scores.flatMap((score) => score.lines).map((line) => [line.key, line.text]),
  );
  /** @param {string} label @param {(score: Score) => number} points */
  const row = (label, points) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      scores.map((score) => h("td", {}, points(score))),
    );
  const heading = (/** @type {Score} */ { seat }) => [
    table.status.winners.includes(seat) && sign("🏆", t("result.winner")),
    seatDisc(seat),
    h("bdi", {}, seatName(table, seat)),
  ];
  const columns = scores.map((score) =>
    h("th", { scope: "col" }, team ? t("result.team") : heading(score)),
  );
  const body = [...lines].map(([key, text]) =>
    row(text, (score) => score.lines.find((line) => line.key === key)?.points ?? 0),
  );
  return h(
    "table.scores",
    {},
    h("thead", {}, h("tr", {}, h("td"), columns)),
    h("tbody", {}, body),
    h(
      "tfoot",
      {},
      row(t("result.total"), (score) => score.total),
    ),
  );
}
