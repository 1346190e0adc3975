// How far a language has come, and when its changes go live.

import { button, panel } from "../page/controls.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { formatTime } from "../page/times.js";
import { STATES } from "./row.js";

export function progressPanel({ language, overall, nextPublishTime, translator }, publish) {
  const done = overall.total - overall.untranslated - overall.stale;
  const label = t("workbench.progress", { done, total: overall.total });
  return panel(
    language.name,
    h("label.progress", {}, label, h("progress", { max: overall.total, value: done })),
    h(
      "div.row",
      {},
      STATES.map((state) =>
        h(`span.tag.state-${state}`, {}, t(`state.${state}`), " ", overall[state]),
      ),
    ),
    h(
      "div.row.spread",
      {},
      h(
        "small",
        {},
        t("workbench.next_publication", { time: formatTime(nextPublishTime) }),
        " ",
        t("workbench.tally", translator),
      ),
      publish && button(t("workbench.publish"), publish),
    ),
  );
}
