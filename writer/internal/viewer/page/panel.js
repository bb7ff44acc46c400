// Fills in the legend, the filter and the details of a line. All text goes in as text, never as markup.

/** @import { Content, Legend, Ruler, Trace } from "./data.js" */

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
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {Legend & Ruler} legend
 * @param {Uint8Array} palette
 */
export function showLegend(legend, palette) {
  const color = (/** @type {number} */ tone) => `rgb(${palette.subarray(4 * tone, 4 * tone + 3).join(" ")})`;
  /** @type {(className: string, background: string) => HTMLElement} */
  const patch = (className, background) => {
    const made = element("div", className);
    made.style.background = background;
    return made;
  };
  const parts = [element("div", "legend-title", legend.title)];
  if (legend.bar) {
    const bar = patch("bar", `linear-gradient(to top, ${Array.from({ length: 255 }, (_, tone) => color(tone))})`);
    if (legend.over) bar.append(patch("tip over", color(254)));
    if (legend.under) bar.append(patch("tip under", color(0)));
    for (const { at, label } of legend.ticks ?? []) {
      bar.appendChild(element("span", "tick", label)).style.bottom = `${100 * at}%`;
    }
    parts.push(bar);
  }
  for (const { tone, label } of legend.keys ?? []) {
    parts.push(element("div", "row", patch("swatch", color(tone)), label));
  }
  byId("legend", HTMLElement).replaceChildren(...parts);
}

/**
 * Lists the stop reasons, each with a switch. Returns a function that gives the lines with an end whose reason is on.
 * @param {Content} content
 * @param {Trace} trace
 */
export function buildFilter({ reasons }, { ends: [backward, forward] }) {
  const linesWith = (/** @type {Set<number>} */ wanted) =>
    forward.map((_, line) => line).filter((line) => wanted.has(forward[line]) || wanted.has(backward[line]));
  /** @type {Record<number, number>} */
  const counts = {};
  forward.forEach((reason, line) => {
    counts[reason] = (counts[reason] ?? 0) + 1;
    if (backward[line] !== reason) counts[backward[line]] = (counts[backward[line]] ?? 0) + 1;
  });
  const switches = Object.entries(reasons).map(([reason, name]) => {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true, value: reason });
    const count = element("span", "count", counts[Number(reason)].toLocaleString("en"));
    byId("reasons", HTMLElement).append(element("label", "check", box, name, count));
    return box;
  });
  return () => linesWith(new Set(switches.filter((box) => box.checked).map((box) => Number(box.value))));
}

/**
 * Says what a line is, or for -1, nothing.
 * @param {Content} content
 * @param {Trace} trace
 * @param {number} line
 */
export function showDetails(content, trace, line) {
  const details = byId("details", HTMLElement);
  details.hidden = line < 0;
  if (line < 0) return;
  const length = trace.lengths[line];
  const digits = `${content.roughLengths ? "at least " : ""}${Number(length.toPrecision(6))} ${content.lengthUnit}`;
  const [backward, forward] = trace.ends.map((reasons) => content.reasons[reasons[line]]);
  const rows = [
    ["id", `${(BigInt(trace.idsHigh[line]) << 32n) + BigInt(trace.idsLow[line])}`],
    ["length", Number.isNaN(length) ? "not recorded (use -attr length)" : digits.trim()],
  ];
  if (backward && forward) rows.push(["stop, backward", backward], ["stop, forward", forward]);
  else rows.push(["stop", forward ?? backward]);
  if (content.sources && content.sources.length > 1) rows.push(["source", content.sources[trace.sources[line]]]);
  details.replaceChildren(...rows.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
}

/**
 * Covers the stage with a message, or for "", uncovers it.
 * @param {string} text
 */
export function showMessage(text) {
  Object.assign(byId("message", HTMLElement), { textContent: text, hidden: text === "" });
}
