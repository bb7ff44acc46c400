// Turns mouse and touch into moves of the camera.

/** @import { Camera } from "./camera.js" */

/** A press that moves by fewer pixels than this is a click. */
const CLICK_SLACK = 5;

/**
 * @param {HTMLElement} stage
 * @param {Camera} camera
 * @param {object} listener
 * @param {() => void} listener.moved
 * @param {(pixel: number[]) => void} listener.clicked
 * @param {(pixel: number[] | null) => void} listener.pointed Hears where the pointer is, or that it has left.
 */
export function attachPointer(stage, camera, { moved, clicked, pointed }) {
  /** Where each pressed pointer is. @type {Map<number, number[]>} */
  const pointers = new Map();
  let dragging = false;

  const place = (/** @type {MouseEvent} */ event) => {
    const { left, top } = stage.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  stage.addEventListener("pointerdown", (event) => {
    stage.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    pointed(place(event));
    dragging = pointers.size > 1 || event.button !== 0;
  });
  stage.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), place(event)];
    pointed(to);
    if (!from) return;
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    if (!dragging && Math.hypot(dx, dy) < CLICK_SLACK) return;
    dragging = true;
    pointers.set(event.pointerId, to);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) pinch(camera, other, from, to);
    else camera.drag(dx, dy, event.shiftKey || event.ctrlKey || event.buttons > 1);
    moved();
  });
  stage.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && !dragging) clicked(place(event));
  });
  // A finger leaves as it lifts, which is when its place can first be read.
  stage.addEventListener("pointerleave", (event) => event.pointerType === "touch" || pointed(null));
  stage.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  stage.addEventListener("contextmenu", (event) => event.preventDefault());

  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const [x, y] = place(event);
    pointed([x, y]);
    const pixels = event.deltaY * [1, 30, 300][event.deltaMode];
    camera.magnify(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015)), x, y); // a pinch on a touchpad sets ctrlKey
    moved();
  };
  stage.addEventListener("wheel", onWheel, { passive: false });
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
