// What has happened at a table, as entries: one for each move, or for what came between moves.

import { redraw } from "../page/dom.js";

/** @import { Move, WatchTableResponse } from "../api/rulekeeper.js" */
/** @typedef {{ events: GameEvent[], mover: number, version: number }} Entry The version may be 0. */

export class TableLog {
  /** Oldest first. @type {Entry[]} */
  entries = [];
  /** The latest events that arrived live, for a screen reader to announce. @type {GameEvent[]} */
  live = [];
  /** The version of each of this screen's seats' last move. @type {Map<number, number>} */
  #moved = new Map();
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** Reads every version up to a table's. @param {Table} table */
  async read({ id, version }) {
    const entries = [];
    for await (const each of this.#session.access.watcher.iterTableEvents({ tableId: id })) {
      if (each.version > version) break;
      entries.push(this.#entry(each.events, each.move, each.version));
    }
    this.entries = entries;
    this.#moved = new Map(entries.map((entry) => [entry.mover, entry.version]));
    redraw();
  }

  /**
   * An update of several versions gets an entry for each move. It names only the last mover, so an
   * earlier one is taken to be the first seat that the move's events concern.
   * @param {WatchTableResponse} update @param {number} previousVersion
   */
  add({ table, events, move }, previousVersion) {
    const isOneVersion = table.version === previousVersion + 1;
    const groups = isOneVersion ? [events] : byMove(events);
    const isOfLastMove = move && (events.at(-1)?.moveIndex ?? -1) >= table.moveCount - 1;
    const last = isOneVersion || isOfLastMove ? (groups.pop() ?? []) : [];
    const added = groups.map((group) => {
      const isMove = group[0].moveIndex < table.moveCount;
      return this.#entry(group, isMove ? group.find(({ seat }) => seat) : undefined, 0);
    });
    added.push(this.#entry(last, move, table.version));
    this.entries.push(...added);
    // The seat may be played from another device too.
    for (const { mover, version } of added) this.noteMove(mover, version || previousVersion + 1);
    this.live = added.flatMap((entry) => entry.events);
  }

  /** @param {number} seat @param {number} version */
  noteMove(seat, version) {
    this.#moved.set(seat, Math.max(version, this.lastMoveOf(seat)));
  }

  /** The version that a seat's last move made, or 0. @param {number} seat */
  lastMoveOf(seat) {
    return (seat && this.#moved.get(seat)) || 0;
  }

  /** The index of the entry in which the game started, or -1. */
  get start() {
    return this.entries.findIndex(({ events }) =>
      events.some(({ key }) => key === "table.event.started"),
    );
  }

  /** The entries that a replay stops at: the start, each move, and the end. */
  get steps() {
    const { start } = this;
    const isStep = (/** @type {Entry} */ entry, /** @type {number} */ index) =>
      index === start ||
      (index > start && (entry.mover > 0 || entry.events.length > 0) && entry.version > 0);
    return start < 0 ? [] : this.entries.filter(isStep);
  }

  /** @param {GameEvent[]} events @param {Pick<Move, "seat"> | undefined} move @param {number} version */
  #entry(events, move, version) {
    const shown = events.filter(({ visibleTo }) => !(this.#session.shared && visibleTo.length));
    return { events: shown, mover: move?.seat ?? 0, version };
  }
}

/** @param {GameEvent[]} events */
function byMove(events) {
  /** @type {GameEvent[][]} */
  const groups = [];
  for (const event of events) {
    const group = groups.at(-1);
    if (group?.[0].moveIndex === event.moveIndex) group.push(event);
    else groups.push([event]);
  }
  return groups;
}
