// Tenpenny Parks.

import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { carousel } from "./carousel.js";
import { decisions } from "./decisions.js";
import { land } from "./land.js";
import { goals, holdings, parkGrid, purse } from "./park.js";
import { Picker } from "./picker.js";
import { TRACKS, viewOf } from "./symbols.js";
import { town } from "./town.js";
import { tracks } from "./tracks.js";

/** @import { tenpenny as types } from "../../api/rulekeeper.js" */

/** @type {GamePage} */
export const tenpenny = {
  board,
  minorEvents: ["concession_shown", "attraction_shown", "expansion_shown", "cleaned_up"],
  legend({ rule }) {
    const cell = (/** @type {string} */ mark) =>
      h("svg.land", { viewBox: "0 0 40 40" }, land([[0, 0, mark]]));
    return [
      [cell("^"), rule("help.tree")],
      [cell("$"), rule("help.money_icon")],
      [cell("T"), rule("help.track_icon")],
      [Object.values(TRACKS).join(""), rule("help.steps")],
      ["☀", rule("help.sun")],
      ["📣", rule("help.advertising")],
      ["🎠", rule("how_to_play.symbols.carousel")],
      [t("tenpenny.shovel"), rule("how_to_play.symbols.shovel")],
    ];
  },
};

/** @param {Session} session @returns {Board} */
function board(session) {
  const decision = decisions(session);
  const picker = new Picker(session);
  /** @type {Tool[]} */
  const idleTools = session.table.seats.map(() => ({ cursor: null }));

  /** @param {types.Player} player @param {types.View} view @param {types.View | null} before */
  function estate(player, view, before) {
    const own = player.seat === session.seat;
    const tool = own ? picker.tool : null;
    const earlier = before?.players[player.seat - 1];
    const isSecret = session.shared && session.latest.phase === "PHASE_PLAYING";
    const isChoosing = own && session.myTurn && view.decision.phase === "PHASE_GOALS";
    const held = player.goals.length > 0 && !isChoosing && goals(session, player);
    const prompt = h("p.verdict", { class: { idle: !picker.isPlacingWorker } }, t("tenpenny.pick"));
    return h(
      "section.panel.estate",
      { key: player.seat, class: { own } },
      purse(session, player, earlier),
      h(
        "div",
        { class: { "placing-area": own } },
        player.park &&
          parkGrid(
            session,
            player.seat,
            player.park,
            earlier?.park,
            tool ?? idleTools[player.seat - 1],
          ),
        own && player.park && (tool?.controls?.(picker.putBack) ?? prompt),
      ),
      // Its key closes it again for each decision, before somebody else sits down.
      held && isSecret
        ? h("details", { key: session.decision }, h("summary", {}, t("tenpenny.show_goals")), held)
        : held,
      holdings(session, player),
    );
  }

  function draw() {
    const view = viewOf(session.table);
    const before = session.past.baseline && viewOf(session.past.baseline);
    const first = view.players[session.seat - 1] ?? view.players[0];
    const rivals = view.players.filter((player) => player !== first);
    return [
      decision(),
      h(
        "div.tenpenny",
        {},
        h("div.stack.home-side", {}, estate(first, view, before), tracks(session, before)),
        h("div.stack.market", {}, carousel(session, picker, before), town(session, picker, before)),
        h(
          "div.rivals",
          {},
          rivals.map((player) => estate(player, view, before)),
        ),
      ),
    ];
  }

  return {
    draw,
    onKey: (event) => (event.key === "Escape" ? picker.putBack() : picker.tool?.onKey?.(event)),
  };
}
