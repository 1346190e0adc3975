// A board of cells that a mouse, a finger or the arrow keys can point at.

import { h, redraw } from "../page/dom.js";
import { clamp, UNIT } from "./shapes.js";

const MARGIN = 22;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let touched = false;

/** Scrolls to the board after a piece is picked, which on a phone happens far from it. */
export async function goToBoard() {
  await redraw();
  document.querySelector(".grid.active")?.focus({ preventScroll: true });
  document.querySelector(".placing-area")?.scrollIntoView({ block: "nearest" });
}

/** Scrolls the cursor into view, since a wide park scrolls sideways. */
export async function revealCursor() {
  await redraw();
  document
    .querySelector(".grid.active .cursor")
    ?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/**
 * `plan` gives the `id`, the `label`, the `bounds`, and functions that `name` and `describe` a cell
 * and head a `column` and a `row`. `tool` takes the input: it has a `cursor`, and its `press` is
 * called on a click. On a touch screen, a tool that `previews` takes one tap to aim and one to press.
 */
export function grid(plan, tool, ...art) {
  const { left, top, width, height } = plan.bounds;
  const xs = Array.from({ length: width }, (_, index) => left + index);
  const ys = Array.from({ length: height }, (_, index) => top + index);
  const isCursor = ([x, y]) => tool.cursor?.[0] === x && tool.cursor[1] === y;

  function cell(at) {
    const onclick = () => {
      const looking = touched && tool.previews && !isCursor(at);
      tool.cursor = at;
      if (!looking) tool.press?.();
    };
    return h("rect.cell", {
      id: `${plan.id}-${plan.name(at)}`,
      role: "gridcell",
      "aria-label": `${plan.name(at)} ${plan.describe(at)}`.trim(),
      class: { cursor: isCursor(at) },
      x: at[0] * UNIT,
      y: at[1] * UNIT,
      width: UNIT,
      height: UNIT,
      onpointerenter:
        tool.press &&
        ((event) => {
          if (event.pointerType !== "touch") tool.cursor = at;
        }),
      onclick,
    });
  }

  function onkeydown(event) {
    const step = STEPS[event.key];
    if (step) {
      const [x, y] = tool.cursor ?? [xs[width >> 1] - step[0], ys[height >> 1] - step[1]];
      tool.cursor = [clamp(x + step[0], left, xs.at(-1)), clamp(y + step[1], top, ys.at(-1))];
      revealCursor();
    } else if (tool.cursor && (event.key === "Enter" || event.key === " ")) {
      tool.press?.();
    } else {
      return;
    }
    event.preventDefault();
  }

  function oncontextmenu(event) {
    event.preventDefault();
    tool.turn();
  }

  const heading = (text, x, y) => h("text.coordinate", { x, y }, text);
  return h(
    "svg.grid",
    {
      id: plan.id,
      role: "grid",
      tabindex: 0,
      "aria-label": plan.label,
      "aria-activedescendant": tool.cursor && `${plan.id}-${plan.name(tool.cursor)}`,
      class: { active: tool.press },
      style: { "--columns": width },
      viewBox: [
        left * UNIT - MARGIN,
        top * UNIT - MARGIN,
        width * UNIT + MARGIN + 4,
        height * UNIT + MARGIN + 4,
      ].join(" "),
      onpointerdown: (event) => (touched = event.pointerType === "touch"),
      onkeydown,
      oncontextmenu: tool.turn && oncontextmenu,
    },
    h(
      "g.art",
      { "aria-hidden": true },
      xs.map((x) => heading(plan.column(x), (x + 0.5) * UNIT, top * UNIT - MARGIN / 2)),
      ys.map((y) => heading(plan.row(y), left * UNIT - MARGIN / 2, (y + 0.5) * UNIT)),
      art.map((layer) => h("g", {}, layer)),
    ),
    ys.map((y) =>
      h(
        "g",
        { role: "row" },
        xs.map((x) => cell([x, y])),
      ),
    ),
  );
}
