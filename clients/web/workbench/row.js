// A string beside its translation.

import { button, field, form, icon, primary, textBox } from "../page/controls.js";
import { h } from "../page/dom.js";
import { reporting } from "../page/notices.js";
import { t } from "../page/i18n.js";
import { formatTime } from "../page/times.js";

export const STATES = ["untranslated", "stale", "open", "bundled", "validated"];

export function row(editor) {
  const { key, source, sourceLanguage, context, translation, commentCount } = editor.string;
  const state = translation.state.replace("TRANSLATION_STATE_", "").toLowerCase();
  const toggleDiscussion = () => {
    if (editor.discussion) editor.discussion = null;
    else reporting(() => editor.loadDiscussion());
  };
  return h(
    "li.panel.string",
    { key: `${editor.language} ${key}` },
    h(
      "div.stack",
      {},
      h("code", {}, key),
      h("p.source", { id: `source-${key}`, lang: sourceLanguage }, source),
      translation.previousSource &&
        h("small", {}, t("workbench.was", { source: translation.previousSource })),
      h("small", { lang: "en" }, context),
    ),
    h(
      "div.stack",
      {},
      h("textarea", {
        value: editor.text,
        lang: editor.language,
        dir: "auto",
        "aria-label": key,
        "aria-describedby": `source-${key}`,
        "aria-invalid": Boolean(editor.review.refusal),
        oninput: (event) => editor.type(event.target.value),
        onkeydown: (event) => onKey(event, editor),
      }),
      h("div", { role: "status" }, review(editor)),
      h(
        "div.row",
        {},
        button(t("workbench.comments", { count: commentCount }), toggleDiscussion, {
          "aria-expanded": Boolean(editor.discussion),
        }),
        h(`span.tag.state-${state}`, {}, t(`state.${state}`)),
        editor.edited && translation.text && reasonBox(editor),
        (editor.edited || state === "stale") &&
          primary(t("workbench.save"), () => editor.save(), { disabled: !editor.text }),
      ),
    ),
    editor.discussion && discussion(editor),
  );
}

function reasonBox(editor) {
  const label = t("workbench.reason");
  return textBox(editor.reason, (text) => (editor.reason = text), {
    placeholder: label,
    "aria-label": label,
  });
}

// While an input method is composing, Tab and Escape are its own.
function onKey(event, editor) {
  if (event.isComposing) return;
  if (event.key === "Escape") event.target.parentElement.querySelector(".row button").focus();
  if (event.key !== "Tab") return;
  if (editor.edited && editor.text) editor.save();
  const boxes = [...document.querySelectorAll(".string textarea")];
  const next = boxes[boxes.indexOf(event.target) + (event.shiftKey ? -1 : 1)];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

function review(editor) {
  const { refusal, warnings = [], typed } = editor.review;
  const warning = (each) =>
    h(
      "p.verdict.advice",
      {},
      h("span", {}, h("mark", {}, each.found), " ", each.message),
      each.suggestion !== undefined &&
        button(t("workbench.fix"), () => editor.fix(each), { disabled: typed !== editor.text }),
    );
  return [
    refusal && h("p.verdict.bad", {}, icon("✕"), refusal),
    editor.saved && h("p.verdict.good", {}, icon("✓"), t("workbench.saved")),
    warnings.map(warning),
  ];
}

function discussion(editor) {
  const { comments, revisions } = editor.discussion;
  const remark = ({ translatorId, createTime, text, reason }) =>
    h(
      "li",
      {},
      h("small", {}, h("bdi", {}, translatorId), " · ", formatTime(createTime)),
      h("p", {}, text),
      h("small", {}, reason),
    );
  const box = textBox(editor.comment, (text) => (editor.comment = text), { required: true });
  return [
    h(
      "div.stack.talk",
      {},
      h("h3", {}, t("workbench.history")),
      h("ol", {}, revisions.map(remark)),
    ),
    h(
      "div.stack.talk",
      {},
      form(
        () => reporting(() => editor.addComment()),
        h(
          "div.inline",
          {},
          field(t("workbench.comment"), box),
          h("button", {}, t("workbench.post")),
        ),
      ),
      h("ol", {}, comments.map(remark)),
    ),
  ];
}
