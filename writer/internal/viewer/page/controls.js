// Turns mouse, touch and keys into moves of the camera.

/** @import { Camera } from "./camera.js" */

/** A press that moves by fewer pixels than this is a click. */
const CLICK_SLACK = 5;

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 1.25, "=": 1.25, "-": 0.8 };

/**
 * @param {HTMLElement} stage
 * @param {Camera} camera
 * @param {boolean} flat A flat scene does not turn.
 * @param {{moved: () => void, clicked: (x: number, y: number) => void}} listener
 */
export function attachControls(stage, camera, flat, { moved, clicked }) {
  /** Where each pressed pointer is. @type {Map<number, number[]>} */
  const pointers = new Map();
  let dragging = false;

  const place = (/** @type {MouseEvent} */ event) => {
    const { left, top } = stage.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** @type {(dx: number, dy: number, panning: boolean) => void} */
  const drag = (dx, dy, panning) => (flat || panning ? camera.pan(dx, dy) : camera.orbit(dx, dy));

  stage.addEventListener("pointerdown", (event) => {
    stage.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    dragging = pointers.size > 1 || event.button !== 0;
  });
  stage.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    if (!from) return;
    const to = place(event);
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    if (!dragging && Math.hypot(dx, dy) < CLICK_SLACK) return;
    dragging = true;
    pointers.set(event.pointerId, to);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) pinch(camera, other, from, to);
    else drag(dx, dy, event.shiftKey || event.ctrlKey || event.buttons > 1);
    moved();
  });
  stage.addEventListener("pointerup", (event) => {
    const [x, y] = place(event);
    if (pointers.delete(event.pointerId) && !dragging) clicked(x, y);
  });
  stage.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  stage.addEventListener("contextmenu", (event) => event.preventDefault());

  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const [x, y] = place(event);
    const pixels = event.deltaY * [1, 30, 300][event.deltaMode];
    camera.magnify(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015)), x, y); // a pinch on a touchpad sets ctrlKey
    moved();
  };
  stage.addEventListener("wheel", onWheel, { passive: false });

  stage.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) drag(ARROWS[event.key][0], ARROWS[event.key][1], event.shiftKey);
    else if (event.key in ZOOM_KEYS) camera.magnify(ZOOM_KEYS[event.key], camera.center[0], camera.center[1]);
    else return;
    event.preventDefault();
    moved();
  });
}

/**
 * Follows one of two fingers, while the other rests.
 * @type {(camera: Camera, resting: number[], from: number[], to: number[]) => void}
 */
function pinch(camera, resting, from, to) {
  const [before, after] = [from, to].map((at) => Math.max(Math.hypot(at[0] - resting[0], at[1] - resting[1]), 1));
  camera.pan((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
  camera.magnify(after / before, (to[0] + resting[0]) / 2, (to[1] + resting[1]) / 2);
}
