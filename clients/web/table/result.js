// How the game ended, with the score line by line.

import { linkTo } from "../page/router.js";
import { icon, sign } from "../page/controls.js";
import { h } from "../page/dom.js";
import { languages, t } from "../page/i18n.js";
import { seatDisc, seatName } from "./names.js";

export function result({ table, guide }) {
  const { winners = [], scores = [] } = table.status ?? {};
  const team = guide.game.cooperative;
  const reason = table.endReason.replace("END_REASON_", "").toLowerCase();
  return h(
    "section.panel.result",
    { "aria-label": t("result.title"), reveal: true },
    h(
      "div",
      {},
      h(
        "h2",
        {},
        winners.length > 0 && icon("🏆"),
        headline(table, winners, team && scores.length > 0),
      ),
      h("p", {}, t(`ending.${reason}`)),
      h("a.button.primary", { href: linkTo({ game: table.game }) }, t("result.again")),
    ),
    scores.length > 0 &&
      h("div.scroller", {}, scoreSheet(table, team ? scores.slice(0, 1) : scores, team)),
  );
}

function headline(table, winners, team) {
  if (team) return winners.length ? t("result.team_won") : t("result.team_lost");
  if (!winners.length) return t("result.no_winner");
  const names = new Intl.ListFormat(languages.current).format(
    winners.map((seat) => seatName(table, seat)),
  );
  return t("result.won", { names });
}

function scoreSheet(table, scores, team) {
  const lines = new Map(
    scores.flatMap((score) => score.lines).map((line) => [line.key, line.text]),
  );
  const row = (label, points) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      scores.map((score) => h("td", {}, points(score))),
    );
  const pointsFor = (key) => (score) => score.lines.find((line) => line.key === key)?.points ?? 0;
  const heading = ({ seat }) => [
    seatDisc(seat),
    h("bdi", {}, seatName(table, seat)),
    table.status.winners.includes(seat) && sign("🏆", t("result.winner")),
  ];
  const columns = scores.map((score) =>
    h("th", { scope: "col" }, team ? t("result.team") : heading(score)),
  );
  return h(
    "table.scores",
    {},
    h("thead", {}, h("tr", {}, h("td"), columns)),
    h(
      "tbody",
      {},
      [...lines].map(([key, text]) => row(text, pointsFor(key))),
    ),
    h(
      "tfoot",
      {},
      row(t("result.total"), (score) => score.total),
    ),
  );
}
