// The grid's tool for placing a piece. The server says where it fits, and why not elsewhere.

import { button, icon, primary } from "../page/controls.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { goToBoard, revealCursor } from "./grid.js";
import {
  boundsOf,
  cellsWithin,
  centreOf,
  clamp,
  middleOf,
  posed,
  shifted,
  tile,
  UPRIGHT,
} from "./shapes.js";

const POSES = [false, true].flatMap((flipped) => [0, 1, 2, 3].map((turns) => ({ turns, flipped })));

/** A polyomino whose move is `prefix` and its cells. The cursor holds it by its middle. */
export function polyomino(prefix, shape, { bounds, name }, classes) {
  return {
    prefix,
    bounds,
    name,
    draw: (cells) => tile(cells, classes),
    at(pose, [x, y]) {
      const turned = posed(shape, pose);
      const { width, height } = boundsOf(turned);
      const [middleX, middleY] = middleOf(turned);
      const left = clamp(x - middleX, bounds.left, bounds.left + bounds.width - width);
      const top = clamp(y - middleY, bounds.top, bounds.top + bounds.height - height);
      const cells = shifted(turned, left, top);
      return {
        cells,
        handle: [left + middleX, top + middleY],
        notation: `${prefix} ${cells.map(name).join(" ")}`,
      };
    },
  };
}

export class Placing {
  previews = true;
  cursor = null;
  pose = UPRIGHT;

  #session;
  #spots = new Map();

  constructor(session, piece) {
    this.#session = session;
    this.piece = piece;
    goToBoard();
  }

  turn() {
    this.pose = { ...this.pose, turns: (this.pose.turns + 1) % 4 };
  }

  flip() {
    this.pose = { turns: (4 - this.pose.turns) % 4, flipped: !this.pose.flipped };
  }

  /** A place that does not fit is already explained beside the board. */
  async press() {
    const { notation } = this.#aim();
    const { legalMoves, decision } = this.#session;
    const fits = this.#legal()?.has(notation) || (await legalMoves.validate(notation)).legal;
    if (fits && decision === this.#session.decision) this.#session.play(notation);
  }

  /** Goes to the next place where the piece fits, turning it if need be. */
  skip() {
    const fits = distinct(POSES.flatMap((pose) => this.#fits(pose)));
    const next =
      fits[(fits.findIndex((spot) => spot.notation === this.#aim()?.notation) + 1) % fits.length];
    if (next) [this.pose, this.cursor] = [next.pose, next.handle];
    revealCursor();
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    ({ r: this.turn, f: this.flip, n: this.skip })[event.key.toLowerCase()]?.call(this);
  }

  /** What to draw on the board: a dot wherever it fits this way up, and the piece itself. */
  preview() {
    const dots = this.#fits(this.pose).map((spot) =>
      h("circle.fit", { r: 5, transform: centreOf(spot.handle) }),
    );
    const aim = this.#aim();
    const verdict = aim && this.#verdict(aim.notation);
    const faults = cellsWithin(this.piece.bounds).filter((cell) =>
      verdict?.cells.includes(this.piece.name(cell)),
    );
    return [
      h("g", {}, dots),
      aim && h("g.ghost", { class: { fits: verdict?.legal } }, this.piece.draw(aim.cells)),
      h(
        "g",
        {},
        faults.map((cell) =>
          h("g.fault", { transform: centreOf(cell) }, h("circle", { r: 10 }), h("text", {}, "!")),
        ),
      ),
    ];
  }

  controls(putBack) {
    const aim = this.#aim();
    const verdict = aim && this.#verdict(aim.notation);
    const legal = this.#legal();
    const tool = (symbol, label, key, act, disabled = false) =>
      button([icon(symbol), label, h("kbd", { "aria-hidden": true }, key)], act, {
        "aria-keyshortcuts": key,
        repeatable: true,
        disabled,
      });
    return h(
      "div.placing",
      { "aria-busy": !legal },
      h(
        "div.row",
        {},
        tool("↻", t("placing.rotate"), "R", () => this.turn()),
        tool("⇋", t("placing.flip"), "F", () => this.flip()),
        tool("➜", t("placing.next"), "N", () => this.skip(), !legal?.size),
        primary(t("placing.place"), () => this.press(), { disabled: !verdict?.legal }),
        button(t("placing.put_back"), putBack),
      ),
      verdictLine(
        verdict,
        t("placing.fits"),
        legal && (legal.size ? t("placing.count", { count: legal.size }) : t("placing.nowhere")),
      ),
    );
  }

  #aim() {
    return this.cursor && this.piece.at(this.pose, this.cursor);
  }

  #legal() {
    return this.#session.legalMoves.moves(this.piece.prefix);
  }

  #verdict(notation) {
    return this.#legal()?.has(notation)
      ? { legal: true, cells: [] }
      : this.#session.legalMoves.verdict(notation);
  }

  #fits(pose) {
    const key = `${pose.turns} ${pose.flipped}`;
    if (!this.#spots.has(key)) {
      const spots = cellsWithin(this.piece.bounds).map((cursor) => ({
        ...this.piece.at(pose, cursor),
        pose,
      }));
      this.#spots.set(key, distinct(spots));
    }
    return this.#spots.get(key).filter((spot) => this.#legal()?.has(spot.notation));
  }
}

function distinct(spots) {
  return [...new Map(spots.map((spot) => [spot.notation, spot])).values()];
}

export function verdictLine(verdict, ifLegal, otherwise) {
  const props = { role: "status", class: { good: verdict?.legal, bad: verdict?.legal === false } };
  if (!verdict) return h("p.verdict", props, otherwise);
  return h(
    "p.verdict",
    props,
    icon(verdict.legal ? "✓" : "✕"),
    verdict.legal ? ifLegal : verdict.text,
  );
}
