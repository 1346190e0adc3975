// The regions, with the resources and challenges in each.

import { button, icon, primary, sign } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { languages, t } from "../../page/i18n.js";
import { challengeFace, describeChallenge, regionName, RESOURCES } from "./pieces.js";

export function map(session, selection) {
  const { view } = session.table;
  const disabled = !session.myTurn;

  function resource({ id, name }) {
    const props = {
      class: { resource: true },
      disabled,
      "aria-pressed": selection.resource === id,
    };
    return button([icon(RESOURCES[id]), name], () => selection.pickResource(id), props);
  }

  // One that cannot be attempted can still be pressed, and the server says why not.
  function token({ challenge, attempted }) {
    const move = selection.moveOnChallenge(challenge);
    const label = describeChallenge(view, challenge);
    const ready = selection.isLegal(move);
    return button([challengeFace(view, challenge), ready && icon("▶")], () => session.play(move), {
      class: { token: true, ready, attempted },
      disabled,
      title: label,
      "aria-label": ready ? t("injawara.ready", { challenge: label }) : label,
    });
  }

  function region({ id, name, x, y, links, ticked }) {
    const coming = view.nextToken?.challenge?.region === id && view.nextToken.challenge;
    const move = selection.moveTo(id);
    const neighbours = new Intl.ListFormat(languages.current).format(
      links.map((link) => regionName(view, link)),
    );
    return h(
      "section.region",
      {
        "aria-label": name,
        class: { ticked, reachable: selection.isLegal(move) },
        style: { "--x": `${x}%`, "--y": `${y}%` },
      },
      h("h3", {}, name, ticked && sign("✓", t("injawara.ticked"))),
      h(
        "div.row",
        {},
        view.challenges.filter(({ challenge }) => challenge.region === id).map(token),
        coming &&
          h(
            "span.token.coming",
            { role: "img", "aria-label": nextText(view), title: nextText(view) },
            challengeFace(view, coming),
          ),
      ),
      h("div.row", {}, view.resources.filter((each) => each.region === id).map(resource)),
      h("small.links", {}, t("injawara.links", { regions: neighbours })),
      selection.isLegal(move) && primary(t("injawara.move_here"), () => session.play(move)),
    );
  }

  const routes = view.regions.flatMap((from) =>
    view.regions
      .filter((to) => from.id < to.id && from.links.includes(to.id))
      .map((to) =>
        h("line", { x1: `${from.x}%`, y1: `${from.y}%`, x2: `${to.x}%`, y2: `${to.y}%` }),
      ),
  );
  return h(
    "div.map",
    {},
    h("svg.routes", { "aria-hidden": true }, routes),
    view.regions.map(region),
  );
}

export function nextText(view) {
  const { challenge } = view.nextToken;
  return challenge
    ? t("injawara.next", { challenge: describeChallenge(view, challenge) })
    : t("injawara.next_minus_one");
}
