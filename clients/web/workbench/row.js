// A string beside its translation.

import { button, field, form, icon, primary, textBox } from "../page/controls.js";
import { h } from "../page/dom.js";
import { reporting } from "../page/notices.js";
import { t } from "../page/texts.js";
import { moment } from "../page/times.js";

export const STATES = ["untranslated", "stale", "open", "bundled", "validated"];

export function row(draft) {
  const { key, source, sourceLanguage, context, translation, commentCount } = draft.string;
  const state = translation.state.replace("TRANSLATION_STATE_", "").toLowerCase();
  const toggleDiscussion = () => {
    if (draft.discussion) draft.discussion = null;
    else reporting(() => draft.discuss());
  };
  return h(
    "li.panel.string",
    { key: `${draft.language} ${key}` },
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
        value: draft.text,
        lang: draft.language,
        dir: "auto",
        "aria-label": key,
        "aria-describedby": `source-${key}`,
        "aria-invalid": Boolean(draft.review.refusal),
        oninput: (event) => draft.type(event.target.value),
        onkeydown: (event) => onKey(event, draft),
      }),
      h("div", { role: "status" }, review(draft)),
      h(
        "div.row",
        {},
        button(t("workbench.comments", { count: commentCount }), toggleDiscussion, {
          "aria-expanded": Boolean(draft.discussion),
        }),
        h(`span.tag.state-${state}`, {}, t(`state.${state}`)),
        draft.edited && translation.text && reasonBox(draft),
        (draft.edited || state === "stale") &&
          primary(t("workbench.save"), () => draft.save(), { disabled: !draft.text }),
      ),
    ),
    draft.discussion && discussion(draft),
  );
}

function reasonBox(draft) {
  const label = t("workbench.reason");
  return textBox(draft.reason, (text) => (draft.reason = text), {
    placeholder: label,
    "aria-label": label,
  });
}

// While an input method is composing, Tab and Escape are its own.
function onKey(event, draft) {
  if (event.isComposing) return;
  if (event.key === "Escape") event.target.parentElement.querySelector(".row button").focus();
  if (event.key !== "Tab") return;
  if (draft.edited && draft.text) draft.save();
  const boxes = [...document.querySelectorAll(".string textarea")];
  const next = boxes[boxes.indexOf(event.target) + (event.shiftKey ? -1 : 1)];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

function review(draft) {
  const { refusal, warnings = [], of } = draft.review;
  const warning = (each) =>
    h(
      "p.verdict.advice",
      {},
      h("span", {}, h("mark", {}, each.found), " ", each.message),
      each.suggestion !== undefined &&
        button(t("workbench.fix"), () => draft.fix(each), { disabled: of !== draft.text }),
    );
  return [
    refusal && h("p.verdict.bad", {}, icon("✕"), refusal),
    draft.saved && h("p.verdict.good", {}, icon("✓"), t("workbench.saved")),
    warnings.map(warning),
  ];
}

function discussion(draft) {
  const { comments, revisions } = draft.discussion;
  const remark = ({ translatorId, createTime, text, reason }) =>
    h(
      "li",
      {},
      h("small", {}, h("bdi", {}, translatorId), " · ", moment(createTime)),
      h("p", {}, text),
      h("small", {}, reason),
    );
  const box = textBox(draft.comment, (text) => (draft.comment = text), { required: true });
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
        () => reporting(() => draft.addComment()),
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
