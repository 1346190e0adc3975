// Tells the player what went wrong.

import { CallError } from "../api/calls.js";
import { button } from "./controls.js";
import { h, redraw } from "./dom.js";
import { t } from "./i18n.js";

let failure = null;

export function dismiss() {
  failure = null;
}

export function explain(error) {
  return error.message || t("page.unreachable");
}

export function report(error) {
  if (error.name === "AbortError") return;
  if (!(error instanceof CallError)) throw error;
  failure = error;
  redraw();
}

/** Runs some calls, and shows their result or their failure. */
export async function reporting(work) {
  try {
    return await work();
  } catch (error) {
    return report(error);
  } finally {
    redraw();
  }
}

export function noticeBar() {
  const close = () => button("×", dismiss, { "aria-label": t("page.close") });
  return h(
    "div.notices",
    { role: "alert" },
    failure && h("p.notice", {}, h("span", {}, explain(failure)), close()),
  );
}
