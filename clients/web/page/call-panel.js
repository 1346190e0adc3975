// Shows the page's last call, as a person would make it from a shell.

import { latest } from "../api/calls.js";
import { curlLine, grpcurlLine } from "../api/command-lines.js";
import { copyable } from "./copyable.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";

let withReads = false;

export function callPanel() {
  const shown = (!withReads && latest.change) || latest.call;
  const onchange = (event) => (withReads = event.target.checked);
  return h(
    "details.calls",
    {},
    h("summary", {}, t("calls.title"), " ", h("code", {}, shown?.name)),
    h(
      "label",
      {},
      h("input", { type: "checkbox", checked: withReads, onchange }),
      t("calls.reads"),
    ),
    shown && [
      copyable("curl", curlLine(shown), "textarea"),
      copyable("grpcurl", grpcurlLine(shown), "textarea"),
    ],
    h("p", {}, t("calls.help")),
  );
}
