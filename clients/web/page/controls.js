// The small elements that every screen uses.

import { h } from "./dom.js";

/** Unless it is `repeatable`, a double click counts once: the second would be the next move. */
export function button(label, act, { repeatable, ...props } = {}) {
  const onclick = (event) => (event.detail < 2 || repeatable) && act(event);
  return h("button", { type: "button", onclick, ...props }, label);
}

export function primary(label, onclick, props = {}) {
  return button(label, onclick, { ...props, class: { primary: true } });
}

export function field(label, control, help) {
  return h(
    "div.field",
    {},
    h("label", {}, h("span", {}, label), control),
    help && h("small", {}, help),
  );
}

/** `choices` are pairs of a value and its label. */
export function menu(choices, value, choose, props = {}) {
  return h(
    "select",
    { value: String(value), onchange: (event) => choose(event.target.value), ...props },
    choices.map(([each, label]) => h("option", { value: String(each) }, label)),
  );
}

export function textBox(value, type, props = {}) {
  return h("input", { value, oninput: (event) => type(event.target.value), ...props });
}

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, children);
}

export function panel(title, ...children) {
  return h("section.panel", { "aria-label": title }, h("h2", {}, title), children);
}

/** A decorative icon, hidden from screen readers. */
export function icon(symbol) {
  return h("span.icon", { "aria-hidden": true }, symbol);
}

/** An icon with no text beside it, so screen readers are given `label`. */
export function sign(symbol, label) {
  return h("span.icon", { role: "img", "aria-label": label, title: label }, symbol);
}
