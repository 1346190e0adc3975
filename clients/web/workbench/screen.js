// The translator's workbench: a language's strings, filtered, with its progress.

import { call } from "../api/calls.js";
import { signInPanel } from "../home/sign-in.js";
import { amend } from "../page/address.js";
import { button, field, form, menu, panel, textBox } from "../page/controls.js";
import { h } from "../page/dom.js";
import { identity } from "../page/identity.js";
import { dismiss, reporting } from "../page/notices.js";
import { languages, t } from "../page/texts.js";
import { Draft } from "./draft.js";
import { progressPanel } from "./progress.js";
import { row, STATES } from "./row.js";

const PAGE_SIZE = 30;

// A draft outlives a change of filters or of screen, so that nothing typed is lost.
const drafts = new Map();
addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.edited)) event.preventDefault();
});

export function workbenchScreen(place) {
  const filters = {
    language: place.translate || languages.current.replace(/^en$/, "ja"),
    module: "",
    state: "",
    query: "",
  };
  const account = signInPanel(search);
  let listing = null;
  let standing = null;

  function search() {
    if (!identity.player) return;
    dismiss();
    const { module, state, query } = filters;
    const language = filters.language.trim();
    amend({ translate: language });
    listing = {
      request: { language, module, query, states: state ? [state] : [], pageSize: PAGE_SIZE },
      drafts: [],
    };
    reporting(() => Promise.all([more(), measure()]));
  }

  async function more() {
    const into = listing;
    const pageToken = into.nextPageToken;
    const page = await call("ListStrings", { ...into.request, pageToken }, identity);
    if (into.nextPageToken !== pageToken) return;
    Object.assign(into, { nextPageToken: page.nextPageToken, total: page.totalSize });
    for (const string of page.strings) {
      const id = `${into.request.language} ${string.key}`;
      if (!drafts.get(id)?.edited) drafts.set(id, new Draft(into.request.language, string));
      drafts.get(id).onSaved = measure;
      into.drafts.push(drafts.get(id));
    }
  }

  async function measure() {
    const measured = listing;
    const replies = await Promise.all([
      call("GetProgress", { language: measured.request.language }, identity),
      call("GetTranslator", { translatorId: identity.player }, identity),
    ]);
    if (measured === listing) standing = Object.assign(...replies);
  }

  function filterForm() {
    const choose = (name) => (value) => {
      filters[name] = value;
      search();
    };
    const modules = (standing?.modules ?? []).map(({ module }) => [module, module]);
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
          standing && progressPanel(standing, identity.keyless && publish),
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
        h("ol.strings", {}, listing.drafts.map(row)),
        listing.nextPageToken && button(t("workbench.more"), () => reporting(more)),
      ],
    );
}
