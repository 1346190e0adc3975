// Offering a rematch, and answering one.

import { isFinal } from "../../api/client.js";
import { noteRetry } from "../../api/connection.js";
import { button, primary } from "../../page/controls.js";
import { h } from "../../page/dom.js";
import { t } from "../../page/i18n.js";
import { reporting } from "../../page/notices.js";
import { linkTo, navigate } from "../../page/router.js";
import { saveSeats, saveTable, savedTable } from "../tokens.js";

const POLL_MS = 2000;
const POLL_FOR_MS = 30 * 60_000;

export class Rematch {
  #session;
  #busy = false;

  /** An offer is no new version of the old table, so only asking finds it. */
  constructor(/** @type {Session} */ session, /** @type {AbortSignal} */ signal) {
    this.#session = session;
    const timer = setInterval(() => {
      const { phase, rematchId, updateTime } = session.latest;
      const isRecent = Date.now() - Date.parse(updateTime) < POLL_FOR_MS;
      if (phase === "PHASE_ENDED" && !rematchId && isRecent && this.#clients().length)
        session.refresh().catch(noteRetry);
    }, POLL_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  get #declined() {
    return Boolean(savedTable(this.#session.tableId).hasNoRematch);
  }

  /** Whether an offer waits for this screen's answer. */
  get isOffered() {
    const { latest, seats } = this.#session;
    const id = latest.rematchId;
    return Boolean(id) && seats.length > 0 && !this.#declined && !savedTable(id).game;
  }

  buttons() {
    const { latest } = this.#session;
    const isPossible = this.#clients().length > 0 && latest.view && !this.#declined;
    return h(
      "div.row",
      {},
      h("a.button", { href: linkTo({ game: latest.game }) }, t("result.another")),
      isPossible && primary(t("result.rematch"), () => this.#answer(false)),
    );
  }

  offer() {
    return (
      this.isOffered &&
      h(
        "div.panel.floating.rematch-offer",
        { role: "alert" },
        h("p", {}, t("result.rematch_offered")),
        primary(t("result.accept_rematch"), () => this.#answer(false)),
        button(t("lobby.decline"), () => this.#answer(true)),
      )
    );
  }

  #clients() {
    const { seats, access, latest } = this.#session;
    const host = access.host(latest);
    return seats.length ? seats.map((seat) => access.clientOf(seat)) : host ? [host] : [];
  }

  /** @param {boolean} decline */
  async #answer(decline) {
    if (this.#busy) return;
    this.#busy = true;
    await reporting(async () => {
      const { tableId, latest } = this.#session;
      const replies = [];
      try {
        for (const client of this.#clients())
          replies.push(await client.rematch({ tableId, decline }));
      } catch (error) {
        if (isFinal(error) && latest.rematchId) saveTable(latest, { hasNoRematch: true });
        throw error;
      }
      if (decline) return saveTable(latest, { hasNoRematch: true });
      const { table } = replies[0];
      const seatTokens = replies.flatMap(({ seatToken }) => seatToken ?? []);
      if (seatTokens.length) saveSeats(table, seatTokens);
      saveTable(table, { opened: savedTable(tableId).opened });
      navigate({ table: table.id });
    });
    this.#busy = false;
  }
}
