// A cache of the server's answers about one seat's legal moves in one decision. A lookup returns
// null until its answer has come, and the page is then drawn again.

import { isFinal } from "../api/client.js";
import { sleep } from "../api/rulekeeper.js";
import { redraw } from "../page/dom.js";
import { report, withdraw } from "../page/notices.js";

/** @typedef {{ moves: Set<string>, nextWords: string[], complete: boolean }} Listing */

// The pointer crosses many cells on its way to the one that the player means.
const DEBOUNCE_MS = 120;
const RETRY_MS = 1500;
/** @type {Listing} */
const NO_MOVES = { moves: new Set(), nextWords: [], complete: false };

export class LegalMoves {
  #session;
  /** @type {Map<string, any>} */
  #answers = new Map();
  /** @type {Map<string, unknown>} */
  #failures = new Map();
  #wanted = "";
  #timer = 0;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** Every legal move that starts with a prefix. */
  moves(prefix = "") {
    return this.#list(prefix, true)?.moves ?? null;
  }

  /** The `nextWords` after a prefix, and whether it is `complete`. */
  words(prefix = "") {
    return this.#list(prefix, false);
  }

  /**
   * Whether a word can follow a prefix. True until the answer comes.
   * @param {string} prefix @param {string} word
   */
  offers(prefix, word) {
    return this.words(prefix)?.nextWords.includes(word) ?? true;
  }

  /** @param {string} notation @returns {Verdict | null} */
  verdict(notation) {
    return this.#lookUp(`verdict ${notation}`, () => this.validate(notation));
  }

  /** The same, but only once the pointer has come to rest. @param {string} notation */
  settledVerdict(notation) {
    if (this.#answers.has(`verdict ${notation}`)) return this.verdict(notation);
    if (this.#wanted !== notation) {
      this.#wanted = notation;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        this.#wanted = "";
        this.verdict(notation);
      }, DEBOUNCE_MS);
    }
    return null;
  }

  /** @param {string} notation @returns {Promise<Verdict>} */
  async validate(notation) {
    const { client, tableId, seat } = this.#session;
    try {
      await client.playMove({ tableId, move: { seat, notation }, validateOnly: true });
      return { legal: true, text: "", cells: [] };
    } catch (error) {
      if (!isFinal(error)) throw error;
      return { legal: false, text: error.text, cells: error.params.cells?.split(" ") ?? [] };
    }
  }

  /** @param {string} prefix @param {boolean} whole @returns {Listing | null} */
  #list(prefix, whole) {
    if (!this.#session.myTurn) return NO_MOVES;
    return this.#lookUp(`${whole} ${prefix}`, () => this.#fetch(prefix, whole));
  }

  /**
   * A lookup that fails is forgotten after a pause, and so is made again by the next drawing.
   * @template T @param {string} key @param {() => Promise<T>} ask @returns {T | null}
   */
  #lookUp(key, ask) {
    if (!this.#answers.has(key)) {
      this.#answers.set(key, null);
      const keep = (/** @type {T} */ answer) => {
        this.#answers.set(key, answer);
        withdraw(this.#failures.get(key));
      };
      const retry = async (/** @type {unknown} */ error) => {
        if (this !== this.#session.legalMoves) return;
        this.#failures.set(key, error);
        report(error);
        await sleep(RETRY_MS);
        this.#answers.delete(key);
      };
      ask().then(keep, retry).then(redraw);
    }
    return this.#answers.get(key);
  }

  /** @param {string} prefix @param {boolean} whole @returns {Promise<Listing>} */
  async #fetch(prefix, whole) {
    const { client, tableId, seat } = this.#session;
    const request = { tableId, seat, prefix, pageSize: whole ? undefined : 1 };
    const moves = new Set();
    let pageToken;
    for (;;) {
      /** @type {import("../api/rulekeeper.js").ListTableMovesResponse} */
      const page = await client.listTableMoves({ ...request, pageToken });
      for (const move of page.moves) moves.add(move.notation);
      pageToken = page.nextPageToken;
      if (!(whole && pageToken))
        return { moves, nextWords: page.nextWords, complete: page.complete };
    }
  }
}
