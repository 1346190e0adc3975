// Any game at all: the server's picture of it, and moves built word by word.

import { button, field, form, panel, primary, textBox } from "../page/controls.js";
import { h } from "../page/dom.js";
import { reporting } from "../page/notices.js";
import { t } from "../page/i18n.js";

const pictures = new WeakMap();

export function plainBoard(session) {
  let words = [];
  let typed = "";

  function builder() {
    const prefix = words.join(" ");
    const next = session.legalMoves.words(prefix);
    const { description, examples } = session.guide.notation;
    const box = textBox(typed, (text) => (typed = text), {
      required: true,
      placeholder: examples[0],
      autocapitalize: "off",
    });
    return panel(
      t("plain.title"),
      h(
        "div.row",
        { key: prefix },
        next?.nextWords.map((word) => button(word, () => words.push(word), { repeatable: true })),
      ),
      h(
        "div.row",
        {},
        h("output.notation", {}, prefix),
        button(t("plain.back"), () => (words = words.slice(0, -1)), {
          disabled: !prefix,
          repeatable: true,
        }),
        primary(t("plain.play"), () => session.play(prefix), { disabled: !next?.complete }),
      ),
      form(() => session.play(typed), field(t("plain.type"), box, description)),
    );
  }

  return () =>
    h("div.plain", {}, h("div.panel", {}, picture(session)), session.myTurn && builder());
}

function picture(session) {
  const { table } = session;
  if (!pictures.has(session)) pictures.set(session, {});
  const shown = pictures.get(session);
  if (shown.table !== table) {
    shown.table = table;
    reporting(async () => {
      const drawn = await render(session);
      if (shown.table === table) shown.drawn = drawn;
    });
  }
  return shown.drawn ?? t("page.loading");
}

// As an image, an SVG can run no script and load nothing.
async function render(session) {
  const content = async (format) =>
    (await session.call("RenderTable", { seat: session.seat, format })).content;
  const [svg, text] = await Promise.all([content(undefined), content("PICTURE_FORMAT_TEXT")]);
  return [
    h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: t("plain.picture") }),
    h("details", {}, h("summary", {}, t("plain.as_text")), h("pre", { tabindex: 0 }, text)),
  ];
}
