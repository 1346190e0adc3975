// How the team's vote stands.

import { button } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { seatDisc } from "../../table/names.js";
import { describeMove } from "./pieces.js";

export function ballot(session) {
  const { view, seats } = session.table;
  if (!view.ballot || seats.length === 1) return null;
  const { number, last, votesNeeded, votes } = view.ballot;
  const proposal = (move) =>
    h(
      "li",
      {},
      h(
        "span.workers",
        {},
        votes.filter(({ notation }) => notation === move).map(({ seat }) => seatDisc(seat)),
      ),
      h("span", {}, describeMove(view, move)),
      session.myTurn && button(t("injawara.agree"), () => session.play(move)),
    );
  return h(
    "div.ballot",
    { role: "group", "aria-label": t("injawara.votes") },
    h(
      "small",
      {},
      last ? t("injawara.last_ballot") : t("injawara.ballot", { number, votes: votesNeeded }),
    ),
    h("ul", {}, [...new Set(votes.map(({ notation }) => notation))].map(proposal)),
  );
}
