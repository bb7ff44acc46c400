// Finds and makes elements. All text goes in as text, never as markup.

/**
 * Returns the element with this id, which must be of this kind.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page lacks its element ${id}`);
  return found;
}

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Fills an element with text, or for "", hides it.
 * @type {(id: string, text: string) => void}
 */
export function say(id, text) {
  Object.assign(byId(id, HTMLElement), { textContent: text, hidden: text === "" });
}
