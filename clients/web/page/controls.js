// The small elements that every screen uses.

import { h } from "./dom.js";

/**
 * Unless it is `repeatable`, a double click counts once: the second would be the next move.
 * One that is `aria-disabled` does nothing, but can still be focused or tapped for its help.
 *
 * @param {Child} label @param {(event: MouseEvent) => unknown} act @param {Props} props
 */
export function button(label, act, { repeatable, ...props } = {}) {
  const onclick = (/** @type {MouseEvent} */ event) =>
    !props["aria-disabled"] && (event.detail < 2 || repeatable) && act(event);
  return h("button", { type: "button", onclick, ...props }, label);
}

/** @param {Child} label @param {() => unknown} act @param {Props} props */
export function primary(label, act, props = {}) {
  return button(label, act, { ...props, class: { primary: true } });
}

/** @param {Child} label @param {Child} control @param {Child} [help] */
export function field(label, control, help) {
  return h(
    "div.field",
    {},
    h("label", {}, h("span", {}, label), control),
    help && h("small", {}, help),
  );
}

/**
 * @param {[string | number, Child][]} choices Pairs of a value and its label.
 * @param {string | number} value @param {(value: string) => unknown} choose @param {Props} props
 */
export function menu(choices, value, choose, props = {}) {
  return h(
    "select",
    { value: String(value), onchange: (event) => choose(event.target.value), ...props },
    choices.map(([each, label]) => h("option", { value: String(each) }, label)),
  );
}

/** @param {string} value @param {(text: string) => unknown} type @param {Props} props */
export function textBox(value, type, props = {}) {
  return h("input", { value, oninput: (event) => type(event.target.value), ...props });
}

/** @param {Child} label @param {boolean} checked @param {(checked: boolean) => unknown} set */
export function checkbox(label, checked, set) {
  const onchange = (/** @type {{ target: HTMLInputElement }} */ { target }) => set(target.checked);
  return h("label.check", {}, h("input", { type: "checkbox", checked, onchange }), label);
}

/** @param {() => unknown} submit @param {Child[]} children */
export function form(submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, children);
}

/** @param {string} title @param {Child[]} children */
export function panel(title, ...children) {
  return h("section.panel", { "aria-label": title }, h("h2", {}, title), children);
}

/**
 * A panel that floats over a board, and folds up to its title.
 * @param {Child} title @param {Props} props @param {Child[]} children
 */
export function floatingPanel(title, { open = true, ...props }, ...children) {
  return h(
    "section.panel.floating",
    props,
    h("details", { open }, h("summary", {}, h("h2", {}, title)), h("div.stack", {}, children)),
  );
}

/** As an image, an SVG can run no script and load nothing. @param {string} svg @param {string} alt */
export function svgImage(svg, alt) {
  return h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
}

/** A decorative icon, hidden from screen readers. @param {string} symbol */
export function icon(symbol) {
  return h("span.icon", { "aria-hidden": true }, symbol);
}

/**
 * An icon with no text beside it, so screen readers are given `label`.
 * @param {string} symbol @param {string} label
 */
export function sign(symbol, label) {
  return h("span.icon", { role: "img", "aria-label": label, "data-help": label }, symbol);
}

/**
 * The props of something that is not a control, but explains itself on hover, focus and tap.
 * @param {string} help @param {Props} props @returns {Props}
 */
export function explained(help, props = {}) {
  return { tabindex: 0, role: "note", "data-help": help, ...props };
}
