// Links that give a friend a seat, or a view.

import { call, newRequestId } from "../api/calls.js";
import { linkTo } from "../page/router.js";
import { button } from "../page/controls.js";
import { copyable } from "../page/copyable.js";
import { h } from "../page/dom.js";
import { identity } from "../page/identity.js";
import { reporting } from "../page/notices.js";
import { t } from "../page/i18n.js";
import { saveTokens, savedTable } from "./tokens.js";

export function invitations(session) {
  let saved = savedTable(session.tableId);
  const link = (label, seat) =>
    copyable(label, linkTo({ table: session.tableId, token: saved.tokens[seat] }));
  const isAwaited = (seat) => !session.log.some(({ mover }) => mover === seat);

  async function admitSpectators() {
    const request = { tableId: session.tableId, requestId: newRequestId() };
    const { token } = await call("IssueSpectatorToken", request, identity.keyless ? {} : identity);
    saveTokens(session.table, [{ seat: 0, token }], {});
    saved = savedTable(session.tableId);
  }

  return () => {
    const { table, seats } = session;
    const opener = saved.opened && !saved.invited.some((seat) => seats.includes(seat));
    const invited = opener ? saved.invited : [];
    const hosting = identity.keyless
      ? opener
      : Boolean(identity.player) && identity.player === table.hostId;
    if (table.phase === "PHASE_ENDED" || !(hosting || invited.length)) return null;
    return h(
      "section.panel",
      {
        "aria-label": t("invite.title"),
        class: { urgent: invited.some(isAwaited) },
      },
      h("h2", {}, t("invite.title")),
      invited.length > 0 && h("small", {}, t("invite.help")),
      invited.map((seat) => link(t("invite.seat", { seat }), seat)),
      saved.tokens[0] && link(t("invite.spectators"), 0),
      !saved.tokens[0] && hosting && button(t("invite.admit"), () => reporting(admitSpectators)),
    );
  };
}
