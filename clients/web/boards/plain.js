// Any game at all: the server's picture of it, and moves built word by word.

import { button, field, form, panel, primary, svgImage, textBox } from "../page/controls.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { reporting } from "../page/notices.js";
import { seatName } from "../table/names.js";

/** @type {WeakMap<Session, { table?: Table, seat?: number, drawn?: Child }>} */
const pictures = new WeakMap();

/** @param {Session} session @returns {Board} */
export function plainBoard(session) {
  /** @type {string[]} */
  const words = [];
  let typed = "";
  // The page cannot tell what in a picture is secret, so a shared screen covers all of it.
  let covered = session.shared && session.latest.phase === "PHASE_PLAYING";

  function builder() {
    const prefix = words.join(" ");
    const next = session.legalMoves.words(prefix);
    const { description, examples } = session.guide.notation;
    const props = { required: true, placeholder: examples[0], autocapitalize: "off" };
    const choices = next?.nextWords.map((word) =>
      button(word, () => words.push(word), { repeatable: true }),
    );
    return panel(
      t("plain.title"),
      h(
        "div.row",
        {},
        h("output.notation", {}, prefix),
        button(t("plain.back"), () => words.pop(), { disabled: !prefix, repeatable: true }),
        primary(t("plain.play"), () => session.play(prefix), { disabled: !next?.complete }),
      ),
      h("div.row", { key: prefix }, choices),
      form(
        () => session.play(typed),
        field(
          t("plain.type"),
          textBox(typed, (text) => (typed = text), props),
          description,
        ),
      ),
    );
  }

  function cover() {
    const name = seatName(session.latest, session.seat);
    const uncover = primary(t("plain.uncover", { name }), () => (covered = false));
    return h("div.panel", {}, session.myTurn ? uncover : t("plain.covered"));
  }

  // The controls come first, since another player's move can change the picture's height.
  const draw = () =>
    h(
      "div.plain",
      {},
      covered ? cover() : [session.myTurn && builder(), h("div.panel", {}, picture(session))],
    );
  return { draw };
}

/** @param {Session} session */
function picture(session) {
  const { table, seat } = session;
  const shown = pictures.get(session) ?? {};
  pictures.set(session, shown);
  if (shown.table !== table) {
    Object.assign(shown, { table, seat, drawn: shown.seat === seat ? shown.drawn : undefined });
    reporting(async () => {
      const drawn = await render(session);
      if (shown.table === table) shown.drawn = drawn;
    });
  }
  return shown.drawn ?? t("page.loading");
}

/** @param {Session} session */
async function render({ client, tableId, table }) {
  const request = { tableId, version: table.version };
  const [svg, text] = await Promise.all([
    client.renderTable(request),
    client.renderTable({ ...request, format: "PICTURE_FORMAT_TEXT" }),
  ]);
  return [
    svgImage(svg.content, t("plain.picture")),
    h("details", {}, h("summary", {}, t("plain.as_text")), h("pre", { tabindex: 0 }, text.content)),
  ];
}
