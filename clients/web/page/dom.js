// A small virtual DOM. Text only ever becomes text nodes and attribute values, never markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked"]);
const drawn = new WeakMap();

let paint = () => {};
let waiting = null;

/**
 * Describes an element: h("button.primary", { onclick }, "Go"). `class` takes an object of
 * switches, and `style` one of CSS properties. A changed `key` replaces the element, and
 * `reveal` scrolls to it when it first appears.
 */
export function h(name, props = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  for (const [each, on] of Object.entries(props.class ?? {})) if (on) classes.push(each);
  return { tag, props: { ...props, class: classes.join(" ") || null }, children };
}

export function mount(root, describe) {
  paint = () => {
    const focused = document.activeElement;
    patchChildren(root, [describe()]);
    if (!focused?.isConnected) root.querySelector("[data-refocus]")?.focus({ preventScroll: true });
  };
}

/** Resolves once the page shows the present state. Calls in one task share one drawing. */
export function redraw() {
  waiting ??= Promise.resolve().then(() => {
    waiting = null;
    paint();
  });
  return waiting;
}

// Elements are updated in place, so that focus, scrolling and a click under way survive.
function patchChildren(parent, children) {
  let node = parent.firstChild;
  for (const child of children.flat(Infinity)) {
    const next = node?.nextSibling;
    const patched = child?.tag ? patchElement(parent, node, child) : patchText(node, child);
    if (!node) parent.append(patched);
    else if (patched !== node) node.replaceWith(patched);
    node = next;
  }
  while (node) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
}

// An absent child is an empty text node, so that its siblings keep their places.
function patchText(node, value) {
  const text = String(value === false ? "" : (value ?? ""));
  if (node?.nodeType !== Node.TEXT_NODE) return document.createTextNode(text);
  if (node.data !== text) node.data = text;
  return node;
}

function patchElement(parent, node, { tag, props, children }) {
  const kept = node?.localName === tag && drawn.get(node).key === props.key;
  const inSvg = tag === "svg" || parent.namespaceURI === SVG;
  const create = () => (inSvg ? document.createElementNS(SVG, tag) : document.createElement(tag));
  const element = kept ? node : create();
  const before = drawn.get(element) ?? {};
  if (props.reveal && !kept) queueMicrotask(() => element.scrollIntoView({ block: "nearest" }));
  drawn.set(element, props);
  patchChildren(element, children);
  for (const name in { ...before, ...props }) assign(element, name, props[name], before[name]);
  return element;
}

function assign(element, name, value, before) {
  if (PROPERTIES.has(name)) {
    if (element[name] !== value) element[name] = value ?? "";
  } else if (name === "key" || name === "reveal" || value === before) {
    return;
  } else if (name.startsWith("on")) {
    element[name] = value ? thenRedraw(value) : null;
  } else if (name === "style") {
    for (const each in { ...before, ...value })
      element.style.setProperty(each, value?.[each] ?? "");
  } else if (name.startsWith("aria-") && typeof value === "boolean") {
    element.setAttribute(name, String(value));
  } else if (value === false || value == null) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true ? "" : value);
  }
}

function thenRedraw(handle) {
  return (event) => {
    handle(event);
    redraw();
  };
}
