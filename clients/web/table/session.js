// One tab's state at a table, which the table screen and the boards draw from and act through.

import { call, newRequestId } from "../api/calls.js";
import { watch } from "../api/watch.js";
import { redraw } from "../page/dom.js";
import { dismiss, report, reporting } from "../page/notices.js";
import { credentialFor } from "./tokens.js";
import { LegalMoves } from "./legal-moves.js";
import { entriesOf, entryOf } from "./log-entries.js";

export class TableSession {
  /** The latest version, as the seat in `table.viewerSeat` sees it. */
  table = null;
  /** What GetGame says of the game. */
  guide = null;
  legalMoves = null;
  /** Entries of events and their mover, oldest first. */
  log = [];
  /** The latest events that arrived live, for a screen reader to announce. */
  news = [];
  connected = true;
  busy = false;
  /** Incremented when a half-made move no longer makes sense, which resets the board. */
  decision = 0;

  constructor(tableId, seats) {
    this.tableId = tableId;
    this.seats = seats;
  }

  get seat() {
    return this.table.viewerSeat;
  }

  get myTurn() {
    return this.table.phase === "PHASE_PLAYING" && this.table.status.toMove.includes(this.seat);
  }

  /** Whether several people share this screen, and so must not be shown each other's secrets. */
  get shared() {
    return this.seats.length > 1;
  }

  async start(signal) {
    const seat = this.seats[0] ?? 0;
    const token = credentialFor(this.tableId, seat);
    const { table } = await this.call("GetTable", { seat }, seat);
    if (!seat && table.viewerSeat) this.seats = [table.viewerSeat];
    this.guide = await call("GetGame", { game: table.game }, { token });
    await this.#show(table);

    const onHistory = (versions) => {
      this.log = this.#withoutSecrets(versions.map(entryOf));
      redraw();
    };
    const onUpdate = (update, previousVersion) => this.#onUpdate(update, previousVersion);
    const onConnection = (connected) => {
      // Drop the cache, which holds the lookups that failed during the outage.
      if (connected && !this.connected) this.legalMoves = new LegalMoves(this);
      this.connected = connected;
      redraw();
    };
    const listeners = { token, signal, onHistory, onUpdate, onConnection };
    watch({ tableId: this.tableId, seat }, table, listeners).catch((error) => {
      onConnection(false);
      report(error);
    });
  }

  /** Calls a method of this table with a seat's credential. */
  call(name, request, seat = this.seat) {
    return call(
      name,
      { tableId: this.tableId, ...request },
      { token: credentialFor(this.tableId, seat) },
    );
  }

  /** Resolves with the reply, or with nothing if the change was refused or another is under way. */
  async change(name, request, seat = this.seat) {
    if (this.busy) return undefined;
    this.busy = true;
    dismiss();
    const reply = await reporting(async () => {
      const answer = await this.call(name, { ...request, requestId: newRequestId() }, seat);
      if (name === "PlayMove") this.decision++;
      if (answer.table) await this.#show(answer.table);
      return answer;
    });
    this.busy = false;
    redraw();
    return reply;
  }

  play(notation) {
    return this.change("PlayMove", { move: { seat: this.seat, notation }, etag: this.table.etag });
  }

  #onUpdate(update, previousVersion) {
    const { table, snapshot } = update;
    if (snapshot) {
      this.log = [];
    } else {
      const entries = this.#withoutSecrets(entriesOf(update, previousVersion));
      this.log.push(...entries);
      this.news = entries.flatMap(({ events }) => events);
    }
    if (snapshot || table.version > this.table.version) this.#show(table, snapshot).catch(report);
    redraw();
  }

  #withoutSecrets(entries) {
    const isShown = (event) => !(this.shared && event.visibleTo.length);
    return entries.map(({ events, mover }) => ({ events: events.filter(isShown), mover }));
  }

  // A shared screen switches to whichever of its seats is to move.
  async #show(table, replacing = false) {
    const current = this.table?.viewerSeat ?? table.viewerSeat;
    const movers = this.seats.filter((seat) => table.status?.toMove.includes(seat));
    const seat = movers.includes(current) ? current : (movers[0] ?? current);
    if (this.shared && seat !== table.viewerSeat) {
      return this.#show((await this.call("GetTable", { seat }, seat)).table, replacing);
    }
    const before = this.table;
    if (before && table.version <= before.version && !replacing) return undefined;

    const hadTurn = before && this.myTurn;
    this.table = table;
    this.legalMoves = new LegalMoves(this);
    if (!hadTurn || !this.myTurn || seat !== current || table.moveCount < before.moveCount)
      this.decision++;
    return redraw();
  }
}
