// Shows the screen that the address names.

import { homeScreen } from "./home/screen.js";
import { address } from "./page/address.js";
import { callPanel } from "./page/call-panel.js";
import { h, mount, redraw } from "./page/dom.js";
import { header } from "./page/header.js";
import { identity, recognise } from "./page/identity.js";
import { dismiss, noticeBar, reporting } from "./page/notices.js";
import { loadTexts, t } from "./page/texts.js";
import { credentialFor, keepLinkToken } from "./table/keyring.js";
import { tableScreen } from "./table/screen.js";
import { workbenchScreen } from "./workbench/screen.js";

let screen = null;
let leaving = new AbortController();

async function open() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  dismiss();
  await reporting(recognise);
  await reporting(keepLinkToken);
  const place = address();
  await loadTexts(place.table ? credentialFor(place.table, place.seats[0]) : identity.token);
  if (signal.aborted) return;

  const show = place.table ? tableScreen : place.translate === null ? homeScreen : workbenchScreen;
  screen = { key: Symbol(), draw: show(place, signal) };
  document.title = "Rulekeeper";
  scrollTo(0, 0);
  redraw();
}

mount(
  document.getElementById("page"),
  () =>
    screen && [
      header(open),
      h("main", { key: screen.key }, screen.draw()),
      h("footer", {}, callPanel(), h("p", {}, t("page.disclaimer"))),
      noticeBar(),
    ],
);
addEventListener("hashchange", open);
open();
