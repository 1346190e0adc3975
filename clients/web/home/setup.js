// The form that opens a table.

import { call, newRequestId } from "../api/calls.js";
import { navigate } from "../page/router.js";
import { field, form, menu, panel, textBox } from "../page/controls.js";
import { h } from "../page/dom.js";
import { identity } from "../page/identity.js";
import { dismiss, reporting } from "../page/notices.js";
import { t, wordFor } from "../page/i18n.js";
import { saveTokens } from "../table/tokens.js";
import { seatDisc } from "../table/names.js";

const CLOCKS = [
  [180, 2],
  [600, 5],
  [1800, 20],
];

export function setupForm({ game, options, packs, bots }) {
  // Each seat is "here", "friend", "open" or the name of a bot.
  const kinds = [
    "here",
    ...Array(game.maxPlayers - 1).fill(game.cooperative ? "friend" : "greedy"),
  ];
  const values = Object.fromEntries(options.map((option) => [option.name, option.defaultValue]));
  let players = game.minPlayers;
  let clock = "";
  let creating = false;

  async function create() {
    if (creating) return;
    creating = true;
    dismiss();
    const seats = kinds.slice(0, players);
    const [bank, increment] = clock.split(",").map((seconds) => `${seconds}s`);
    const request = {
      game: game.id,
      players,
      options: values,
      seats: assignments(seats),
      clock: clock ? { bank, increment } : undefined,
      requestId: newRequestId(),
    };
    const reply = await reporting(() => call("CreateTable", request, identity));
    creating = false;
    if (reply) openTable(reply, seats);
  }

  function seatMenu(kind, index) {
    const choices = [
      ["here", t("setup.here")],
      ["friend", t("setup.friend")],
      ...(identity.player || kind === "open" ? [["open", t("setup.open")]] : []),
      ...bots.map(({ name }) => [name, wordFor("bot", name)]),
    ];
    const props = { "aria-label": t("table.seat", { seat: index + 1 }) };
    return h(
      "div.seat-choice",
      {},
      seatDisc(index + 1),
      menu(choices, kind, (each) => (kinds[index] = each), props),
    );
  }

  function optionField({ name, description, choices, freeForm }) {
    const set = (value) => (values[name] = value);
    const title = (choice) =>
      (name === "pack" && packs.find((pack) => pack.id === choice)?.title) || choice;
    const control = freeForm
      ? [
          textBox(values[name], set, {
            list: `choices-${name}`,
            onfocus: (event) => event.target.select(),
          }),
          h(
            "datalist",
            { id: `choices-${name}` },
            choices.map((value) => h("option", { value })),
          ),
        ]
      : menu(
          choices.map((choice) => [choice, title(choice)]),
          values[name],
          set,
        );
    return field(wordFor("option", name), control, description);
  }

  const counts = Array.from(
    { length: game.maxPlayers - game.minPlayers + 1 },
    (_, n) => game.minPlayers + n,
  );
  const clocks = CLOCKS.map(([bank, seconds]) => [
    [bank, seconds],
    t("setup.time", { minutes: bank / 60, seconds }),
  ]);
  return () =>
    panel(
      t("setup.title", { game: game.name }),
      form(
        create,
        h(
          "div.pair",
          {},
          field(
            t("setup.players"),
            menu(
              counts.map((count) => [count, count]),
              players,
              (n) => (players = Number(n)),
            ),
          ),
          field(
            t("setup.clock"),
            menu([["", t("setup.no_clock")], ...clocks], clock, (each) => (clock = each)),
          ),
        ),
        h("div.pair", {}, kinds.slice(0, players).map(seatMenu)),
        h("div.pair", {}, options.map(optionField)),
        h("button.primary.large", { "aria-disabled": creating }, t("setup.start")),
      ),
    );
}

// The first seat at this screen is the player's own, and counts towards their reputation.
function assignments(kinds) {
  return kinds.map((kind, index) => {
    if (kind === "open") return {};
    if (kind !== "here" && kind !== "friend") return { bot: kind };
    return identity.player && index === kinds.indexOf("here")
      ? { playerId: identity.player }
      : { guest: true };
  });
}

function openTable({ table, seatTokens }, kinds) {
  const seatsOf = (kind) => kinds.flatMap((each, index) => (each === kind ? [index + 1] : []));
  const seats = seatsOf("here");
  saveTokens(table, seatTokens, { seats, invited: seatsOf("friend"), opened: true });
  navigate(seats.length ? { table: table.id, seat: seats } : { table: table.id });
}
