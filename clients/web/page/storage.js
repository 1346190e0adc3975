// JSON values in localStorage. If that is blocked or full, a value lasts until the page reloads.

const unsaved = new Map();

export function readStored(name) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return JSON.parse(localStorage.getItem(`rulekeeper.${name}`));
  } catch {
    return null;
  }
}

export function writeStored(name, value) {
  try {
    localStorage.setItem(`rulekeeper.${name}`, JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
}
