// Holds the line that is chosen, finds one by its id, and says what it is.

/** @import { Content, Trace } from "./data.js" */
import { byId, element, say } from "./dom.js";
import { spellLength } from "./numbers.js";

export class Choice {
  field = byId("line-id", HTMLInputElement);
  /** The chosen line, or -1. */
  line = -1;
  /** The lines that can be chosen. @type {Int32Array} */
  lines = new Int32Array();

  /**
   * @param {Content} content
   * @param {Trace} trace
   * @param {() => void} changed
   */
  constructor(content, trace, changed) {
    this.content = content;
    this.trace = trace;
    this.changed = changed;
    this.field.addEventListener("input", () => this.find(this.field.value.trim()));
    byId("previous", HTMLButtonElement).addEventListener("click", () => this.step(-1));
    byId("next", HTMLButtonElement).addEventListener("click", () => this.step(1));
  }

  /** @param {Int32Array} lines */
  offer(lines) {
    this.lines = lines;
    if (this.line >= 0 && !lines.includes(this.line)) this.choose(-1);
  }

  /** @param {number} line */
  choose(line) {
    this.field.value = line < 0 ? "" : `${this.trace.ids[line]}`;
    this.show(line, "");
  }

  /**
   * Chooses the line with the next id up (1) or down (-1). After the last comes the first.
   * @param {number} way
   */
  step(way) {
    const { ids } = this.trace;
    /** @type {(a: number, b: number) => boolean} */
    const precedes = (a, b) => way * (ids[a] === ids[b] ? a - b : ids[a] < ids[b] ? -1 : 1) < 0;
    const ahead = this.lines.filter((line) => this.line >= 0 && precedes(this.line, line));
    const candidates = ahead.length > 0 ? ahead : this.lines;
    if (candidates.length > 0) this.choose(candidates.reduce((best, line) => (precedes(line, best) ? line : best)));
  }

  /** @param {string} text */
  find(text) {
    const { ids } = this.trace;
    if (!/^-?\d+$/.test(text)) return this.show(-1, /^-?$/.test(text) ? "" : "An id is a whole number.");
    const id = BigInt(text);
    const line = this.lines.find((line) => ids[line] === id);
    if (line !== undefined) return this.show(line, "");
    this.show(-1, ids.includes(id) ? `Line ${id} is hidden by its stop reason.` : `This page holds no line ${id}.`);
  }

  /** @type {(line: number, note: string) => void} */
  show(line, note) {
    const details = byId("details", HTMLElement);
    const rows = line < 0 ? [] : this.describe(line);
    this.line = line;
    say("line-note", note);
    details.replaceChildren(...rows.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
    if (line >= 0) byId("choice", HTMLElement).scrollIntoView({ block: "nearest" });
    this.changed();
  }

  /** @param {number} line */
  describe(line) {
    const { content, trace } = this;
    const length = trace.lengths[line];
    const spelled = spellLength(length / content.length.size, content.length.unit);
    const digits = content.roughLengths ? `at least ${spelled}` : spelled;
    const [backward, forward] = trace.ends.map(
      (ends) => content.reasons.find(({ reason }) => reason === ends[line])?.name,
    );
    const rows = [
      ["id", `${trace.ids[line]}`],
      ["length", Number.isNaN(length) ? "not recorded (use -attr length)" : digits],
    ];
    if (backward && forward) rows.push(["stop, backward", backward], ["stop, forward", forward]);
    else rows.push(["stop", forward ?? backward ?? ""]);
    if (content.sources && content.sources.length > 1) rows.push(["source", content.sources[trace.sources[line]]]);
    return rows;
  }
}
