// The tables that the player has a seat at, and those with a seat to take.

import { call } from "../api/calls.js";
import { linkTo } from "../page/router.js";
import { button, panel } from "../page/controls.js";
import { h, redraw } from "../page/dom.js";
import { identity } from "../page/identity.js";
import { report } from "../page/notices.js";
import { t } from "../page/i18n.js";
import { formatTime } from "../page/times.js";
import { savedTables } from "../table/tokens.js";
import { join, openSeats } from "../table/lobby.js";

const REFRESH_MS = 5000;
const MAX_SHOWN = 8;

export function tableLists(signal) {
  let own = [];
  let open = [];

  async function load() {
    const list = async (filter) =>
      identity.player ? (await call("ListTables", filter, identity)).tables : [];
    [own, open] = await Promise.all([
      list({ playerId: identity.player }),
      list({ phase: "PHASE_LOBBY" }),
    ]);
    redraw();
  }

  const refresh = () => load().catch(report);
  const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  refresh();

  function draw(games) {
    const nameOf = (id) => games.find((game) => game.id === id)?.name ?? id;
    const mine = merged(own).map(({ id, game, created, seats, table }) =>
      h(
        "li",
        {},
        h(
          "a",
          { href: linkTo(seats.length ? { table: id, seat: seats } : { table: id }) },
          nameOf(game),
        ),
        h("small", {}, formatTime(created)),
        table?.phase === "PHASE_ENDED" && h("span.tag", {}, t("table.over")),
        isDue(table) && h("span.tag.due", {}, t("table.your_turn")),
      ),
    );
    const joinable = open.filter((table) => !own.some(({ id }) => id === table.id));
    const offers = joinable.map((table) =>
      h(
        "li",
        { key: table.id },
        h("a", { href: linkTo({ table: table.id }) }, nameOf(table.game)),
        h(
          "small",
          {},
          h("bdi", {}, table.hostId),
          " ",
          t("lobby.open_seats", { count: openSeats(table) }),
        ),
        button(t("lobby.join"), () => join(table.id)),
      ),
    );
    return [
      identity.player &&
        panel(
          t("home.open"),
          offers.length ? h("ul.tables", {}, offers) : h("small", {}, t("home.none")),
        ),
      mine.length > 0 && panel(t("home.yours"), h("ul.tables", {}, mine)),
    ];
  }
  return { draw, refresh };
}

function isDue(table) {
  return Boolean(
    table?.status?.toMove.some((seat) => table.seats[seat - 1].playerId === identity.player),
  );
}

/** The server knows the tables that name the player, and the browser those it has tokens for. */
function merged(named) {
  const byId = new Map(savedTables().map((saved) => [saved.id, saved]));
  for (const table of named) {
    byId.set(table.id, {
      id: table.id,
      game: table.game,
      created: table.createTime,
      seats: [],
      ...byId.get(table.id),
      table,
    });
  }
  const newestFirst = [...byId.values()].sort((a, b) => b.created.localeCompare(a.created));
  return newestFirst.filter(
    ({ table }, index) => index < MAX_SHOWN || (table && table.phase !== "PHASE_ENDED"),
  );
}
