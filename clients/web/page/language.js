// The language that the page asks the server for.

import { readStored, writeStored } from "./storage.js";

export function language() {
  return readStored("language") ?? navigator.language.toLowerCase();
}

export function chooseLanguage(tag) {
  writeStored("language", tag);
}
