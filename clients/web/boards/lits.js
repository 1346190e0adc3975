// Battle of LITS.

import { button } from "../page/controls.js";
import { h } from "../page/dom.js";
import { t } from "../page/i18n.js";
import { seatDisc, seatName } from "../table/names.js";
import { grid } from "./grid.js";
import { Placing, polyomino } from "./placing.js";
import { centreOf, marksIn, posed, shapeIn, thumbnail, tile, UNIT, UPRIGHT } from "./shapes.js";

const column = (x) => String.fromCharCode("a".charCodeAt() + x);
const name = ([x, y]) => `${column(x)}${y + 1}`;
const cellNamed = (text) => [text.charCodeAt() - "a".charCodeAt(), Number(text.slice(1)) - 1];
const letterOf = ({ shape }) => shape.at(-1);
const colourOf = (piece) => `shape-${letterOf(piece).toLowerCase()}`;

export function litsBoard(session) {
  const { boardSize, tetrominoes } = session.guide.components;
  const bounds = { left: 0, top: 0, width: boardSize, height: boardSize };
  const idleTool = { cursor: null };
  let placing = null;

  function pick(piece) {
    const cursor = (placing ?? idleTool).cursor;
    placing = new Placing(
      session,
      polyomino(letterOf(piece), shapeIn(piece.rows), { bounds, name }, colourOf(piece)),
    );
    placing.cursor = cursor;
  }

  function onkeydown(event) {
    const piece = tetrominoes.find((each) => letterOf(each) === event.key.toUpperCase());
    if (piece && session.myTurn && !(event.ctrlKey || event.metaKey || event.altKey)) pick(piece);
    else if (event.key === "Escape") placing = null;
    else placing?.onKey(event);
  }

  function stock(piece) {
    const letter = letterOf(piece);
    const count = session.table.view.supply.find(({ shape }) => shape === piece.shape)?.count ?? 0;
    const held = placing?.piece.prefix === letter;
    const cells = posed(shapeIn(piece.rows), held ? placing.pose : UPRIGHT);
    return button(
      [
        thumbnail(cells, colourOf(piece), [4, 4]),
        h("span", { "aria-hidden": true }, h("b", {}, letter), ` ×${count}`),
        h("span.unseen", {}, t("lits.piece", { shape: letter, count })),
      ],
      () => pick(piece),
      {
        class: { piece: true, dim: session.myTurn && !session.legalMoves.offers("", letter) },
        disabled: !session.myTurn || !count,
        "aria-pressed": held,
        "aria-keyshortcuts": letter,
      },
    );
  }

  return () => {
    const { table } = session;
    const { view } = table;
    const describe = ([x, y]) => {
      const mark = view.rows[y][x];
      return /[a-z]/.test(mark)
        ? t("lits.covered", { shape: mark.toUpperCase() })
        : mark.replace(".", "");
    };
    const plan = {
      id: "board",
      label: t("lits.board"),
      bounds,
      name,
      describe,
      column,
      row: (y) => y + 1,
    };
    const side = (mark, seat) =>
      h(
        "li",
        {},
        h("svg.side", { viewBox: "-16 -16 32 32", role: "img", "aria-label": mark }, symbol(mark)),
        seatDisc(seat),
        h("bdi", {}, seatName(table, seat)),
        h("b", {}, table.status.scores[seat - 1].total),
      );
    return h(
      "div.lits.placing-area",
      { onkeydown },
      h(
        "div.mat",
        {},
        grid(plan, placing ?? idleTool, squares(view), pieces(view), placing?.preview()),
      ),
      h(
        "section.panel.tray",
        { "aria-label": t("lits.supply") },
        h("div.supply", {}, tetrominoes.map(stock)),
        placing?.controls(() => (placing = null)),
        !placing && h("p.verdict", {}, session.myTurn && t("lits.pick")),
        session.myTurn && view.canSwap && button(t("lits.swap"), () => session.play("swap")),
        h("ul.sides", {}, side("X", view.xSeat), side("O", view.oSeat)),
        h("small", {}, session.guide.game.description),
      ),
    );
  };
}

function symbol(mark, transform) {
  if (mark === "X") return h("path.x", { d: "M-8-8 8 8M8-8-8 8", transform });
  return mark === "O" && h("circle.o", { r: 9, transform });
}

function squares(view) {
  return marksIn(view.rows).map(([x, y, mark]) => [
    h("rect.square", {
      x: x * UNIT + 1,
      y: y * UNIT + 1,
      width: UNIT - 2,
      height: UNIT - 2,
      rx: 4,
    }),
    symbol(mark, centreOf([x, y])),
  ]);
}

function pieces(view) {
  return view.pieces.map((piece, index) => {
    const latest = index === view.pieces.length - 1 ? ".latest" : "";
    return tile(piece.cells.map(cellNamed), colourOf(piece) + latest, letterOf(piece));
  });
}
