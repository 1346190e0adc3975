// Injawara.

import { button, icon, panel } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { ballot } from "./ballot.js";
import { MoveSelection } from "./selection.js";
import { map, nextText } from "./map.js";
import { markers } from "./markers.js";
import { describeMove, RESOURCES } from "./pieces.js";
import { explanation, question } from "./quiz.js";

const WITHOUT_A_PLACE = ["stop", "power education", "decline"];

export function injawaraBoard(session) {
  const selection = new MoveSelection(session);

  function briefing(view) {
    const choice = (move) => button(describeMove(view, move), () => session.play(move));
    const acting = session.myTurn && view.stage === "STAGE_ACTION";
    return h(
      "section.panel.briefing",
      { "aria-label": view.prompt, key: view.stage, reveal: view.stage !== "STAGE_QUESTION" },
      h(
        "div.row",
        {},
        h("span.tag", {}, t("injawara.round", view)),
        h("h2", {}, view.prompt),
        WITHOUT_A_PLACE.filter((move) => selection.isLegal(move)).map(choice),
      ),
      acting && h("small", { role: "status" }, selection.hint()),
      ballot(session),
    );
  }

  function power({ id, name, power: effect, unlocked }) {
    const state = unlocked
      ? h("span.tag.due", {}, t("injawara.unlocked"))
      : h("span.tag", {}, t("injawara.locked"));
    const label = [
      icon(RESOURCES[id]),
      h("span", {}, h("b", {}, name, " ", state), h("small", {}, effect)),
    ];
    return button(label, () => selection.pickPower(id), {
      class: { action: true },
      disabled: !selection.canStart(`power ${id}`),
      "aria-pressed": selection.power === id,
    });
  }

  return () => {
    const { view } = session.table;
    return h(
      "div.injawara",
      { onkeydown: (event) => event.key === "Escape" && selection.clear() },
      briefing(view),
      question(session),
      explanation(session),
      h(
        "div.ocean",
        {},
        map(session, selection),
        view.nextToken &&
          h("p", {}, nextText(view), " ", t("injawara.bag", { count: view.tokensInBag })),
      ),
      markers(session, selection),
      panel(t("injawara.powers"), h("div.powers", {}, view.resources.map(power))),
    );
  };
}
