// The links that bring people to a table: one for its invited seats, and one for spectators.

import { button, panel, svgImage } from "../../page/controls.js";
import { copyable } from "../../page/copyable.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { reporting } from "../../page/notices.js";
import { linkTo } from "../../page/router.js";
import { saveTable, savedTable } from "../tokens.js";

/** @param {Session} session */
export function invitationPanel(session) {
  const { tableId } = session;
  /** @type {Map<string, string>} */
  const codes = new Map();

  /** @param {Client} host @param {string} link */
  function qrCode(host, link) {
    if (!codes.has(link)) {
      codes.set(link, "");
      reporting(async () => codes.set(link, (await host.renderQrCode({ text: link })).content));
    }
    const svg = codes.get(link);
    return h("div.qr", {}, svg && svgImage(svg, t("invite.code")));
  }

  /** @param {Client} host */
  async function renew(host) {
    const { invitation } = await host.renewInvitation({ tableId });
    saveTable(session.latest, { invitation });
  }

  return () => {
    const table = session.latest;
    const host = session.access.host(table);
    const isAwaited = table.seats.some(({ state, playerId }) => /INVITED/.test(state) && !playerId);
    if (!host || !isAwaited || table.rematchOf) return null;
    const { invitation } = savedTable(tableId);
    const link = invitation && linkTo({ table: tableId, invitation });
    return panel(
      t("invite.title"),
      link && [
        copyable(t("invite.link"), link),
        qrCode(host, link),
        h("small", {}, t("invite.help")),
      ],
      /^(localhost|127\.|\[::1])/.test(location.hostname) && h("small", {}, t("invite.local")),
      button(t("invite.renew"), () => reporting(() => renew(host))),
    );
  };
}

/** @param {Session} session */
export function spectatorLink({ latest: table, tableId, access }) {
  const host = access.host(table);
  if (!host || table.phase === "PHASE_ENDED") return null;
  const token = savedTable(tableId).tokens[0];
  if (token) return copyable(t("invite.spectators"), linkTo({ table: tableId, token }));
  const admit = async () =>
    saveTable(table, { tokens: { 0: (await host.issueSpectatorToken({ tableId })).token } });
  return button(t("invite.admit"), () => reporting(admit));
}
