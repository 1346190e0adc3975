// The page's translated texts, from the translation service.

import { call, ROOT } from "../api/calls.js";
import { language } from "./language.js";

let texts = {};

/** The languages to offer, and the one among them that is in use. */
export const languages = { offered: [], current: "en" };

export function t(name, params = {}) {
  const template = texts[`web.${name}`] ?? name;
  return template.replace(/\$\{(\w+)\}/g, (whole, key) => params[key] ?? whole);
}

/** The translation of an id from the server, such as a bot's, or else the id itself. */
export function wordFor(kind, name) {
  return texts[`web.${kind}.${name}`] ?? name;
}

export async function loadTexts(token) {
  try {
    const [catalogue, listed] = await Promise.all([
      call("GetCatalogue", { language: language(), module: "web" }, { token }),
      call("ListLanguages", {}, { token }),
    ]);
    texts = catalogue.texts;
    offer(listed.languages.filter(({ tag, available }) => available || fits(tag)));
  } catch {
    await loadBundledTexts();
  }
}

// Without a credential the service gives no catalogue, and the page still has to say so.
async function loadBundledTexts() {
  const bundled = await fetch(new URL("web/texts.json", ROOT)).then(
    (reply) => reply.json(),
    () => null,
  );
  if (!bundled) return;
  const nameOf = (tag) => new Intl.DisplayNames(tag, { type: "language" }).of(tag);
  offer(Object.keys(bundled).map((tag) => ({ tag, name: nameOf(tag) })));
  texts = { ...bundled.en, ...bundled[languages.current] };
}

function fits(tag) {
  return `${language()}-`.startsWith(`${tag}-`);
}

function offer(offered) {
  const fitting = offered.filter(({ tag }) => fits(tag));
  Object.assign(languages, { offered, current: fitting.at(-1)?.tag ?? "en" });
  document.documentElement.lang = languages.current;
}
