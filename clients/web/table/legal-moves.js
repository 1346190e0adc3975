// A cache of the server's answers about one seat's legal moves at one version. A lookup returns
// null until its answer has come, and the page is then drawn again.

import { redraw } from "../page/dom.js";
import { explain, report } from "../page/notices.js";

// The pointer crosses many cells on its way to the one that the player means.
const DEBOUNCE_MS = 120;
const NO_MOVES = { moves: new Set(), nextWords: [], complete: false };

export class LegalMoves {
  #session;
  #lists = new Map();
  #verdicts = new Map();
  #wanted = "";
  #timer;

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

  /** Whether a word can follow a prefix. True until the answer comes. */
  offers(prefix, word) {
    return this.words(prefix)?.nextWords.includes(word) ?? true;
  }

  /** Whether a move is `legal`, and if not the `text` of why and the `cells` at fault. */
  verdict(notation) {
    if (!this.#verdicts.has(notation) && this.#wanted !== notation) {
      this.#wanted = notation;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.validate(notation), DEBOUNCE_MS);
    }
    return this.#verdicts.get(notation) ?? null;
  }

  /** The same as `verdict`, as a promise and with no debounce. */
  async validate(notation) {
    try {
      await this.#session.call("PlayMove", {
        move: { seat: this.#session.seat, notation },
        validateOnly: true,
      });
      this.#verdicts.set(notation, { legal: true, cells: [] });
    } catch (error) {
      const cells = error.metadata.cells?.split(" ") ?? [];
      this.#verdicts.set(notation, { legal: false, text: explain(error), cells });
    }
    redraw();
    return this.#verdicts.get(notation);
  }

  #list(prefix, whole) {
    if (!this.#session.myTurn) return NO_MOVES;
    const key = `${whole} ${prefix}`;
    if (!this.#lists.has(key)) {
      this.#lists.set(key, null);
      this.#fetch(prefix, whole)
        .then((list) => this.#lists.set(key, list), report)
        .then(redraw);
    }
    return this.#lists.get(key);
  }

  async #fetch(prefix, whole) {
    const request = { seat: this.#session.seat, prefix, pageSize: whole ? undefined : 1 };
    const moves = new Set();
    let page;
    do {
      page = await this.#session.call(
        "ListTableMoves",
        { ...request, pageToken: page?.nextPageToken },
        request.seat,
      );
      for (const move of page.moves) moves.add(move.notation);
    } while (whole && page.nextPageToken);
    return { moves, nextWords: page.nextWords, complete: page.complete };
  }
}
