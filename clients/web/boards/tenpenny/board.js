// Tenpenny Parks.

import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { carousel } from "./carousel.js";
import { decisions } from "./decisions.js";
import { goals, holdings, parkGrid, purse } from "./park.js";
import { town } from "./town.js";
import { tracks } from "./tracks.js";

export function tenpennyBoard(session) {
  const decision = decisions(session);
  const idleTools = session.table.seats.map(() => ({ cursor: null }));
  const me = () => session.table.view.players[session.seat - 1];
  const working = () => session.myTurn && session.table.view.decision.phase === "PHASE_ACTIONS";
  const putBack = () => (tool = null);
  let tool = null;

  // What cannot be played is dimmed, but can still be picked up to learn why.
  const picker = {
    take: (makeTool) => (tool = makeTool(me().park)),
    props(prefix, classes) {
      const [verb, which] = prefix.split(" ");
      const { legalMoves } = session;
      const dim =
        working() && !(which ? legalMoves.offers(verb, which) : legalMoves.offers("", verb));
      return {
        class: { ...classes, dim },
        title: dim && t("tenpenny.unavailable"),
        disabled: !working(),
        "aria-pressed": tool?.piece.prefix === prefix,
      };
    },
  };

  function estate(player) {
    const { table } = session;
    const own = player === me();
    const hidden = own && session.shared && !table.status.over;
    const chosen =
      player.goals.length > 0 &&
      !(own && session.myTurn && table.view.decision.phase === "PHASE_GOALS");
    return h(
      "section.panel.estate",
      { key: player.seat, class: { own } },
      purse(table, player),
      h(
        "div",
        { class: { "placing-area": own } },
        player.park &&
          h(
            "div.scroller",
            {},
            parkGrid(table, player, (own && tool) || idleTools[player.seat - 1]),
          ),
        own &&
          (tool ? tool.controls(putBack) : working() && h("p.verdict", {}, t("tenpenny.pick"))),
      ),
      chosen &&
        (hidden
          ? h("details", {}, h("summary", {}, t("tenpenny.show_goals")), goals(player))
          : goals(player)),
      holdings(table.view, player),
    );
  }

  return () => {
    const { view } = session.table;
    const first = me() ?? view.players[0];
    const onkeydown = (event) => (event.key === "Escape" ? putBack() : tool?.onKey?.(event));
    return h(
      "div.tenpenny",
      { onkeydown },
      decision(me()),
      h("div.stack.home-side", {}, estate(first), tracks(view)),
      h("div.stack.market", {}, carousel(session, picker), town(session, picker)),
      h("div.rivals", {}, view.players.filter((player) => player !== first).map(estate)),
    );
  };
}
