// Plays, pauses and stops the particles, and keeps their time.

/** @import { Content } from "./data.js" */
import { byId } from "./dom.js";

/** The seconds in which pathlines play from their first moment to their last, at the ordinary pace. */
const PLAY_SECONDS = 16;

export class Player {
  play = byId("play", HTMLButtonElement);
  stop = byId("stop", HTMLButtonElement);
  pace = byId("pace", HTMLInputElement);
  slider = byId("time", HTMLInputElement);
  clock = byId("clock", HTMLElement);

  /** @type {"stopped" | "playing" | "paused"} */
  state = "stopped";
  /** What the trace's clock says. */
  time = 0;

  /**
   * @param {Content} content
   * @param {() => void} changed
   */
  constructor({ moments }, changed) {
    this.moments = moments;
    this.changed = changed;
    this.slider.max = `${(moments?.length ?? 1) - 1}`;
    // The slider must not change its length under the pointer.
    this.clock.style.setProperty("--letters", `${Math.max(0, ...(moments ?? []).map(({ label }) => label.length))}`);
    this.play.addEventListener("click", () => this.toggle());
    this.stop.addEventListener("click", () => {
      this.play.focus(); // a button that is disabled would lose the keyboard
      this.slider.value = "0";
      this.enter("stopped");
    });
    this.slider.addEventListener("input", () => this.enter("paused"));
    this.showMoment();
  }

  toggle() {
    if (this.state !== "playing" && this.slider.value === this.slider.max) this.slider.value = "0";
    this.enter(this.state === "playing" ? "paused" : "playing");
  }

  /** @param {Player["state"]} state */
  enter(state) {
    this.state = state;
    this.play.textContent = state === "playing" ? "Pause" : "Play";
    this.stop.disabled = state === "stopped";
    // Particles rest exactly at the time that the clock shows.
    if (this.moments) this.time = this.moments[this.slider.valueAsNumber].at;
    this.showMoment();
    this.changed();
  }

  /** @param {number} seconds */
  advance(seconds) {
    const { moments, slider } = this;
    if (this.state !== "playing") return;
    this.time += (seconds * 2 ** this.pace.valueAsNumber) / (moments ? PLAY_SECONDS : 1);
    if (!moments) return;
    slider.valueAsNumber = moments.findLastIndex(({ at }) => at <= this.time);
    if (slider.value === slider.max) this.enter("paused");
    else this.showMoment();
  }

  showMoment() {
    const label = this.moments?.[this.slider.valueAsNumber].label ?? "";
    this.clock.textContent = label;
    this.slider.setAttribute("aria-valuetext", label);
  }
}
