// Turns keys into commands. The help in index.html lists them.

/** @import { Camera } from "./camera.js" */
/** @import { Choice } from "./choice.js" */

/** An arrow acts as a drag by this many pixels. */
const NUDGE = 20;

/**
 * @param {HTMLElement} stage
 * @param {Camera} camera
 * @param {Choice} choice
 * @param {{moved: () => void, reset: () => void, toggle: () => void}} page
 */
export function attachKeys(stage, camera, choice, { moved, reset, toggle }) {
  /** @type {(dx: number, dy: number) => (event: KeyboardEvent) => void} */
  const nudge = (dx, dy) => (event) => {
    camera.drag(dx * NUDGE, dy * NUDGE, event.shiftKey);
    moved();
  };
  const zoom = (/** @type {number} */ factor) => () => {
    camera.magnify(factor, camera.center[0], camera.center[1]);
    moved();
  };
  /** @type {Record<string, (event: KeyboardEvent) => void>} */
  const commands = {
    ArrowLeft: nudge(-1, 0),
    ArrowRight: nudge(1, 0),
    ArrowUp: nudge(0, -1),
    ArrowDown: nudge(0, 1),
    "+": zoom(1.25),
    "=": zoom(1.25),
    "-": zoom(0.8),
    0: reset,
    n: () => choice.step(1),
    p: () => choice.step(-1),
    "/": () => {
      choice.field.focus();
      choice.field.select();
    },
    " ": toggle,
    Escape: () => {
      choice.choose(-1);
      stage.focus();
    },
  };
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isTaken(event) || !(event.key in commands)) return;
    event.preventDefault();
    commands[event.key](event);
  });
  choice.field.addEventListener("keydown", (event) => event.key === "Enter" && stage.focus());
  if (window.self === window.top) stage.focus(); // in a notebook it would take the keyboard from a cell
}

/**
 * Tells whether a key belongs to the control that has the focus.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  if (key === "Escape" || !(target instanceof Element)) return false;
  return target.matches("button, summary, [type=checkbox]") ? key === " " : target.matches("input, select");
}
