// The translator's workbench: a language's strings, filtered, with its progress.

import { call } from "../api/calls.js";
import { signInPanel } from "../home/sign-in.js";
import { replaceRoute } from "../page/router.js";
import { button, field, form, menu, panel, textBox } from "../page/controls.js";
import { h } from "../page/dom.js";
import { identity } from "../page/identity.js";
import { dismiss, reporting } from "../page/notices.js";
import { languages, t } from "../page/i18n.js";
import { TranslationEditor } from "./editor.js";
import { progressPanel } from "./progress.js";
import { row, STATES } from "./row.js";

const PAGE_SIZE = 30;

// An editor outlives a change of filters or of screen, so that nothing typed is lost.
const editors = new Map();
addEventListener("beforeunload", (event) => {
  if ([...editors.values()].some((editor) => editor.edited)) event.preventDefault();
});

export function workbenchScreen(route) {
  const filters = {
    language: route.translate || languages.current.replace(/^en$/, "ja"),
    module: "",
    state: "",
    query: "",
  };
  const account = signInPanel(search);
  let listing = null;
  let progress = null;

  function search() {
    if (!identity.player) return;
    dismiss();
    const { module, state, query } = filters;
    const language = filters.language.trim();
    replaceRoute({ translate: language });
    listing = {
      request: { language, module, query, states: state ? [state] : [], pageSize: PAGE_SIZE },
      editors: [],
    };
    reporting(() => Promise.all([loadMore(), loadProgress()]));
  }

  async function loadMore() {
    const into = listing;
    const pageToken = into.nextPageToken;
    const page = await call("ListStrings", { ...into.request, pageToken }, identity);
    if (into.nextPageToken !== pageToken) return;
    Object.assign(into, { nextPageToken: page.nextPageToken, total: page.totalSize });
    for (const string of page.strings) {
      const id = `${into.request.language} ${string.key}`;
      if (!editors.get(id)?.edited)
        editors.set(id, new TranslationEditor(into.request.language, string));
      editors.get(id).onSaved = loadProgress;
      into.editors.push(editors.get(id));
    }
  }

  async function loadProgress() {
    const requested = listing;
    const replies = await Promise.all([
      call("GetProgress", { language: requested.request.language }, identity),
      call("GetTranslator", { translatorId: identity.player }, identity),
    ]);
    if (requested === listing) progress = Object.assign(...replies);
  }

  function filterForm() {
    const choose = (name) => (value) => {
      filters[name] = value;
      search();
    };
    const modules = (progress?.modules ?? []).map(({ module }) => [module, module]);
    const states = STATES.map((state) => [
      `TRANSLATION_STATE_${state.toUpperCase()}`,
      t(`state.${state}`),
    ]);
    const all = ["", t("workbench.all")];
    return form(
      search,
      h(
        "div.inline",
        {},
        field(
          t("workbench.language"),
          textBox(filters.language, (tag) => (filters.language = tag), { required: true }),
        ),
        field(t("workbench.module"), menu([all, ...modules], filters.module, choose("module"))),
        field(t("workbench.state"), menu([all, ...states], filters.state, choose("state"))),
        field(
          t("workbench.search"),
          textBox(filters.query, (text) => (filters.query = text), { type: "search" }),
        ),
        h("button.primary", {}, t("workbench.show")),
      ),
    );
  }

  const publish = () => reporting(() => call("PublishTranslations").then(search));
  search();

  return () =>
    h(
      "div.workbench",
      {},
      h("h1", {}, t("workbench.title")),
      !identity.player && account(),
      identity.player && [
        h(
          "div.columns",
          {},
          progress && progressPanel(progress, identity.keyless && publish),
          panel(
            t("workbench.advice_title"),
            h("p", {}, t("workbench.advice")),
            h("small", {}, t("workbench.keys")),
          ),
        ),
        h(
          "div.panel",
          {},
          filterForm(),
          h("small", { role: "status" }, listing.total >= 0 && t("workbench.count", listing)),
        ),
        h("ol.strings", {}, listing.editors.map(row)),
        listing.nextPageToken && button(t("workbench.more"), () => reporting(loadMore)),
      ],
    );
}
