// Shows the screen that the route names.

import { homeScreen } from "./home/screen.js";
import { currentRoute } from "./page/router.js";
import { callPanel } from "./page/call-panel.js";
import { h, mount, redraw } from "./page/dom.js";
import { header } from "./page/header.js";
import { identity, restoreIdentity } from "./page/identity.js";
import { dismiss, noticeBar, reporting } from "./page/notices.js";
import { loadTexts, t } from "./page/i18n.js";
import { credentialFor, saveLinkToken } from "./table/tokens.js";
import { tableScreen } from "./table/screen.js";
import { workbenchScreen } from "./workbench/screen.js";

let screen = null;
let leaving = new AbortController();

async function open() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  dismiss();
  await reporting(restoreIdentity);
  await reporting(saveLinkToken);
  const route = currentRoute();
  await loadTexts(route.table ? credentialFor(route.table, route.seats[0]) : identity.token);
  if (signal.aborted) return;

  const show = route.table ? tableScreen : route.translate === null ? homeScreen : workbenchScreen;
  screen = { key: Symbol(), draw: show(route, signal) };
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
