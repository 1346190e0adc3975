// Earlier versions of a table: for a replay, and for marking what has changed.

import { noteRetry } from "../api/connection.js";
import { redraw } from "../page/dom.js";
import { reporting } from "../page/notices.js";

const MAX_KEPT = 50;

export class PastVersions {
  /** The version that a replay shows or is fetching, or 0 for the latest. */
  wanted = 0;
  hasReplayed = false;
  /** @type {Map<string, Promise<Table>>} */
  #asked = new Map();
  /** @type {{ key: string, table: Table | null }} */
  #baseline = { key: "", table: null };
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** The table after the viewer's last move or, for anybody else, before the last move. */
  get baseline() {
    const version = this.#baselineVersion();
    const key = `${this.#session.seat} ${version}`;
    if (key !== this.#baseline.key) {
      const baseline = { key, table: /** @type {Table | null} */ (null) };
      this.#baseline = baseline;
      if (version === this.#session.table.version) baseline.table = this.#session.table;
      else if (version)
        this.#fetch(version)
          .then((table) => (baseline.table = table), noteRetry)
          .then(redraw);
    }
    return this.#baseline.table?.view ? this.#baseline.table : null;
  }

  /** @param {number} version */
  async replay(version) {
    const session = this.#session;
    this.wanted = version === session.latest.version ? 0 : version;
    this.hasReplayed = true;
    const wanted = this.wanted;
    const table = wanted ? await reporting(() => this.#fetch(wanted)) : null;
    if (wanted === this.wanted && table !== undefined) session.replayed = table;
    redraw();
  }

  #baselineVersion() {
    const { log, seat, table, latest, guide } = this.#session;
    const own = latest.phase === "PHASE_PLAYING" && log.lastMoveOf(seat);
    // In a team, the deciding vote may be the viewer's own.
    if (own) return guide.game.cooperative ? own - 1 : own;
    const last = log.entries.findLast(({ mover, version }) => mover && version <= table.version);
    return last?.version ? last.version - 1 : 0;
  }

  /** @param {number} version */
  #fetch(version) {
    const { client, tableId, seat } = this.#session;
    const key = `${seat} ${version}`;
    const asked =
      this.#asked.get(key) ?? client.getTable({ tableId, version }).then(({ table }) => table);
    asked.catch(() => this.#asked.delete(key));
    if (this.#asked.size >= MAX_KEPT) this.#asked.clear();
    this.#asked.set(key, asked);
    return asked;
  }
}
