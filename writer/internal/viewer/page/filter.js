// Lists the stop reasons, each with its count and a switch, and tells what the switches leave.

/** @import { Content, Trace } from "./data.js" */
import { byId, element, say } from "./dom.js";
import { grouped } from "./numbers.js";

/**
 * @typedef {object} Selection
 * @property {Int32Array} lines
 * @property {Set<number>} hiddenDots The points of those lines that are not to be drawn.
 */

export class Filter {
  /**
   * @param {Content} content
   * @param {Trace} trace
   * @param {() => void} changed
   */
  constructor({ reasons, endsOnly, bothWays }, trace, changed) {
    this.trace = trace;
    this.endsOnly = endsOnly;
    const list = byId("reasons", HTMLElement);
    this.switches = reasons.map(({ reason, name, ends, held }) => {
      const box = document.createElement("input");
      Object.assign(box, { type: "checkbox", checked: held > 0, disabled: held === 0, value: reason });
      const count = held < ends ? `${grouped(held)} of ${grouped(ends)}` : grouped(ends);
      list.append(element("label", "check", box, name, element("span", "count", count)));
      return box;
    });
    list.addEventListener("change", changed);
    const notes = [];
    if (bothWays) notes.push("Ends are counted, two to a line.");
    if (reasons.some(({ ends, held }) => held < ends)) {
      notes.push("Of two counts, the first is what this page holds, and the second is that of the whole trace.");
    }
    say("reasons-note", notes.join(" "));
  }

  /**
   * A line goes if the reason of either end is off. Where only the ends were kept, each goes by its own.
   * @returns {Selection}
   */
  select() {
    const { ends, starts } = this.trace;
    const off = new Set(this.switches.filter((box) => !box.checked).map((box) => Number(box.value)));
    const hiddenDots = new Set();
    const lines = ends[0]
      .map((_, line) => line)
      .filter((line) => {
        const [backward, forward] = [off.has(ends[0][line]), off.has(ends[1][line])];
        if (backward === forward) return !forward;
        if (!this.endsOnly || starts[line + 1] - starts[line] < 2) return false;
        hiddenDots.add(starts[line] + Number(forward));
        return true;
      });
    return { lines, hiddenDots };
  }
}
