// Explains the colours.

/** @import { Legend } from "./data.js" */
import { fromBase64 } from "./data.js";
import { byId, element } from "./dom.js";

/**
 * Returns the CSS colour of each tone.
 * @param {Legend} legend
 */
export function colorsOf(legend) {
  const palette = fromBase64(legend.palette);
  return Array.from({ length: 256 }, (_, tone) => `rgb(${palette.subarray(4 * tone, 4 * tone + 3).join(" ")})`);
}

/**
 * Returns an element that style.css paints with its variables, and lays out to suit the window.
 * @type {(className: string, variables: Record<string, string>, ...children: (Node | string)[]) => HTMLElement}
 */
function patch(className, variables, ...children) {
  const made = element("div", className, ...children);
  for (const [name, value] of Object.entries(variables)) made.style.setProperty(`--${name}`, value);
  return made;
}

/** @param {Legend} legend */
function describe(legend) {
  const colors = colorsOf(legend);
  const parts = [element("div", "legend-title", legend.title)];
  if (legend.bar) {
    const ticks = (legend.ticks ?? []).map(({ at, label }) => patch("tick", { at: `${100 * at}%` }, label));
    const bar = patch("bar", { colors: colors.slice(0, 255).join() }, ...ticks);
    if (legend.over) bar.append(patch("tip over", { color: colors[254] }));
    if (legend.under) bar.append(patch("tip under", { color: colors[0] }));
    parts.push(bar);
  }
  for (const { tone, label } of legend.keys ?? []) {
    parts.push(element("div", "row", patch("swatch", { color: colors[tone] }), label));
  }
  return element("div", "scale", ...parts);
}

/**
 * Shows those that have something to say.
 * @param {(Legend | undefined)[]} legends
 */
export function showLegends(legends) {
  byId("legend", HTMLElement).replaceChildren(
    ...legends.flatMap((legend) => (legend?.title || legend?.keys ? describe(legend) : [])),
  );
  spaceTicks();
}

/** Hides each tick that would touch the one before it, at the size that the bars have now. */
export function spaceTicks() {
  for (const bar of document.querySelectorAll(".bar")) {
    let before = new DOMRect(-Infinity);
    for (const tick of bar.querySelectorAll(".tick")) {
      const at = tick.getBoundingClientRect();
      const touches = at.left < before.right + 4 && at.bottom > before.top;
      tick.classList.toggle("crowded", touches);
      if (!touches) before = at;
    }
  }
}
