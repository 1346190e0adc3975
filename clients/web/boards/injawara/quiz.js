// The open question, and the explanation of the last one.

import { button, icon } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { seatDisc } from "../../table/names.js";
import { mdgBadge, mdgName } from "./pieces.js";

const RIGHT = "injawara.event.answered_right";
const WRONG = "injawara.event.answered_wrong";
const closed = new WeakSet();

export function question(session) {
  const { view } = session.table;
  if (!view.question) return null;
  const { mdg, text, options } = view.question;
  const option = (each) => {
    const move = `answer ${each.letter}`;
    const voters = view.ballot.votes
      .filter(({ notation }) => notation === move)
      .map(({ seat }) => seatDisc(seat));
    const label = [
      h("b", {}, each.letter),
      h("span", {}, each.text),
      h("span.workers", {}, voters),
    ];
    return button(label, () => session.play(move), {
      class: { option: true },
      disabled: !session.myTurn,
    });
  };
  return h(
    `section.panel.question.mdg-${mdg}`,
    { "aria-label": t("injawara.question"), reveal: true },
    h("h2", {}, mdgBadge(mdg), mdgName(view, mdg)),
    h("p", {}, text),
    h("div.options", {}, options.map(option)),
  );
}

/** It stays until the next question, or until the player closes it. */
export function explanation(session) {
  const answered = session.log
    .flatMap(({ events }) => events)
    .findLast(({ key }) => key === RIGHT || key === WRONG);
  if (!answered || closed.has(answered) || session.table.view.question) return null;
  const said = (name) => answered.terms[name]?.text ?? answered.params[name];
  const right = answered.key === RIGHT;
  return h(
    "section.panel.explanation",
    { "aria-label": t("injawara.explanation"), class: { right } },
    h(
      "div.row.spread",
      {},
      h(
        "h2",
        {},
        icon(right ? "✓" : "✕"),
        right ? t("injawara.right") : t("injawara.wrong", { choice: said("choice") }),
      ),
      button(t("page.close"), () => closed.add(answered)),
    ),
    h("p", {}, said("question"), " ", h("b", {}, said("answer"))),
    h("p", {}, said("explanation")),
    h("small", {}, t("injawara.source", { source: said("source") })),
  );
}
