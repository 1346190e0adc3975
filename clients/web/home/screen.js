// The first screen: the games, a new table, and the tables to go back to.

import { call } from "../api/calls.js";
import { h } from "../page/dom.js";
import { identity } from "../page/identity.js";
import { reporting } from "../page/notices.js";
import { t } from "../page/i18n.js";
import { cover } from "./covers.js";
import { setupForm } from "./setup.js";
import { signInPanel } from "./sign-in.js";
import { tableLists } from "./table-lists.js";

// The quickest game to learn comes first.
const FIRST = ["lits", "tenpenny"];

export function homeScreen(route, signal) {
  const admitted = () => identity.keyless || Boolean(identity.token);
  const lists = tableLists(signal);
  const account = signInPanel(lists.refresh);
  let games = [];
  let chosen = "";
  let setup = null;

  async function choose(game) {
    chosen = game;
    const guide = await call("GetGame", { game }, identity);
    if (chosen === game) setup = setupForm(guide);
  }

  async function load() {
    const rank = ({ id }) => (FIRST.includes(id) ? FIRST.indexOf(id) : FIRST.length);
    games = (await call("ListGames", {}, identity)).games.sort((a, b) => rank(a) - rank(b));
    await choose((games.find(({ id }) => id === route.game) ?? games[0]).id);
  }

  function box({ id, name, description, minPlayers: least, maxPlayers: most, cooperative }) {
    const onchange = () => reporting(() => choose(id));
    return h(
      "label.box",
      { class: { chosen: id === chosen } },
      h("input.unseen", { type: "radio", name: "game", checked: id === chosen, onchange }),
      cover(id),
      h(
        "span.blurb",
        {},
        h("b", {}, name),
        h("span.description", {}, description),
        h(
          "span.row",
          {},
          h(
            "span.tag",
            {},
            least === most ? t("home.players", { count: most }) : t("home.range", { least, most }),
          ),
          cooperative && h("span.tag", {}, t("home.cooperative")),
        ),
      ),
    );
  }

  if (admitted()) reporting(load);
  return () =>
    h(
      "div.home",
      {},
      h("h1", {}, t("home.title")),
      admitted() &&
        h("div.shelf", { role: "radiogroup", "aria-label": t("home.games") }, games.map(box)),
      h(
        "div.columns",
        {},
        admitted() && setup?.(),
        h("div.stack", {}, account(), lists.draw(games)),
      ),
    );
}
