// One tab's state at a table, which the table screen and the boards draw from and act through.

import { isFinal } from "../api/client.js";
import { noteRetry, onReconnect } from "../api/connection.js";
import { forgetCalls } from "../api/last-call.js";
import { RefusedError, RulekeeperError, sleep } from "../api/rulekeeper.js";
import { redraw } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { dismiss, inform, report, reporting } from "../page/notices.js";
import { loadRules } from "../page/rules.js";
import { TableAccess } from "./access.js";
import { LegalMoves } from "./legal-moves.js";
import { TableLog } from "./log-entries.js";
import { PastVersions } from "./past-versions.js";

const UPDATE_WAIT_MS = 1000;
const RESUME_MS = 2000;
const REACTION_MS = 500;
const OVERTAKEN = ["STALE_VERSION", "STALE_ETAG"];

export class TableSession {
  /** A past version that the board shows in a replay. @type {Table | null} */
  replayed = null;
  /** Why this tab can no longer follow the table. @type {RefusedError | null} */
  refusal = null;
  busy = false;
  /** Whether the team has only just decided without this seat, so a click is for the old board. */
  isOvertaken = false;
  /** Incremented when a half-made move no longer makes sense, which resets the board. */
  decision = 0;
  #wake = () => {};

  /** @param {string} tableId @param {AbortSignal} signal */
  static async open(tableId, signal) {
    const access = new TableAccess(tableId);
    const table = await access.open();
    const session = new TableSession(access, table, await loadRules(access.watcher, table.game));
    signal.throwIfAborted();
    // A move can be a secret, so a shared screen keeps none for the panel of calls.
    if (session.shared) {
      forgetCalls(true);
      signal.addEventListener("abort", () => forgetCalls());
    }
    await session.#show(table, true);
    onReconnect(() => reporting(() => session.refresh()), signal);
    session.#follow(table, signal);
    return session;
  }

  /** @param {TableAccess} access @param {Table} table @param {import("../page/rules.js").Rules} rules */
  constructor(access, table, { guide, rule }) {
    this.access = access;
    this.tableId = table.id;
    /** The latest version, as the seat in `viewerSeat` sees it. */
    this.latest = table;
    this.guide = guide;
    /** One of the game's own texts, such as "help.tree". */
    this.rule = rule;
    this.log = new TableLog(this);
    this.past = new PastVersions(this);
    this.legalMoves = new LegalMoves(this);
  }

  /** The version that the board shows. */
  get table() {
    return this.replayed ?? this.latest;
  }

  get seat() {
    return this.latest.viewerSeat;
  }

  get seats() {
    return this.access.seats;
  }

  get client() {
    return this.access.clientOf(this.seat);
  }

  get myTurn() {
    const { phase, status } = this.latest;
    return phase === "PHASE_PLAYING" && !this.refusal && status.toMove.includes(this.seat);
  }

  /** Whether several people share this screen, and so must not be shown each other's secrets. */
  get shared() {
    return this.seats.length > 1;
  }

  /** Reads the table again, whose clocks and rematch can change with no new version. */
  async refresh() {
    const { table } = await this.client.getTable({ tableId: this.tableId });
    await this.#show(table, table.version === this.latest.version);
  }

  /**
   * Resolves with the reply, or with nothing if the change was refused or another is under way.
   * @template {object} Reply
   * @param {(request: { tableId: string }) => Promise<Reply>} send
   */
  async change(send) {
    if (this.busy) return undefined;
    this.busy = true;
    dismiss();
    const reply = await reporting(async () => {
      const answer = await send({ tableId: this.tableId });
      const { table, version } = /** @type {{ table?: Table, version?: number }} */ (answer);
      await this.#reach(table?.version ?? version ?? 0);
      return answer;
    });
    this.busy = false;
    redraw();
    return reply;
  }

  /** @param {string} notation */
  async play(notation) {
    const { seat, client, latest } = this;
    if (this.isOvertaken) return inform(t("table.vote_too_late"));
    return this.change(async (request) => {
      try {
        const move = { seat, notation };
        const accepted = await client.sendMove({ ...request, move, etag: latest.etag });
        this.log.noteMove(seat, accepted.version);
        await this.#reach(accepted.version);
        this.decision++;
      } catch (error) {
        if (!(error instanceof RefusedError && OVERTAKEN.includes(error.reason))) throw error;
        inform(this.guide.game.cooperative ? t("table.vote_too_late") : t("table.moved_on"));
        await this.refresh();
      }
      return {};
    });
  }

  /** Waits for the watch to bring a version, and asks for it if that is slow. @param {number} version */
  async #reach(version) {
    const deadline = performance.now() + UPDATE_WAIT_MS;
    while (this.latest.version < version && performance.now() < deadline) {
      await new Promise((resolve) => {
        this.#wake = () => resolve(null);
        setTimeout(resolve, deadline - performance.now());
      });
    }
    if (this.latest.version < version) await this.refresh();
  }

  /** The client resumes a broken watch. This goes on after any other fault but a refusal. */
  async #follow(/** @type {Table} */ table, /** @type {AbortSignal} */ signal) {
    const { tableId, access } = this;
    while (!signal.aborted) {
      try {
        await this.log.read(table);
        if (table.phase === "PHASE_ENDED") return;
        const request = { tableId, etag: table.etag, coalesce: true };
        for await (const update of access.watcher.watchTable(request, { signal })) {
          const before = table;
          table = update.table;
          if (before.phase === "PHASE_LOBBY") await access.findSeats(table);
          if (!update.snapshot) this.log.add(update, before.version);
          await this.#show(table, update.snapshot);
          // After a failover the log may differ, and a replay needs every move's version.
          if (update.snapshot || table.phase === "PHASE_ENDED") await this.log.read(table);
        }
        return;
      } catch (error) {
        if (isFinal(error)) {
          this.refusal = error;
          return redraw();
        }
        if (!(error instanceof RulekeeperError)) return report(error);
        noteRetry(error);
        await sleep(RESUME_MS);
        await this.#show(table).catch(noteRetry);
      }
    }
  }

  /**
   * A shared screen switches to whichever of its seats is to move.
   * @param {Table} table @returns {Promise<void>}
   */
  async #show(table, replacing = false) {
    const movers = this.seats.filter((seat) => table.status?.toMove.includes(seat));
    const stays = movers.includes(this.seat) || (!movers.length && this.seats.includes(this.seat));
    const seat = stays ? this.seat : (movers[0] ?? table.viewerSeat);
    if (this.shared && seat !== table.viewerSeat) {
      const reply = await this.access.clientOf(seat).getTable({ tableId: this.tableId });
      if (reply.table.viewerSeat !== seat) await this.access.open();
      return this.#show(reply.table, replacing);
    }
    const before = this.latest;
    if (table.version <= before.version && !replacing) return undefined;

    const wasToVote = this.guide.game.cooperative && this.myTurn && !this.busy;
    this.latest = table;
    if (!isSameDecision(before, table)) {
      if (wasToVote) this.#pauseVotes();
      this.decision++;
      this.legalMoves = new LegalMoves(this);
    }
    this.#wake();
    return redraw();
  }

  #pauseVotes() {
    this.isOvertaken = true;
    setTimeout(() => {
      this.isOvertaken = false;
      redraw();
    }, REACTION_MS);
  }
}

/**
 * While several seats choose at once, each move only takes its seat off the list.
 * @param {Table} before @param {Table} after
 */
function isSameDecision(before, after) {
  const [was, is] = [before, after].map(({ status }) => status?.toMove ?? []);
  return (
    before.phase === after.phase &&
    before.viewerSeat === after.viewerSeat &&
    was.includes(before.viewerSeat) === is.includes(after.viewerSeat) &&
    is.every((seat) => was.includes(seat)) &&
    was.length - is.length === after.moveCount - before.moveCount
  );
}
