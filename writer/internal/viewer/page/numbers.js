// Spells numbers, and chooses ticks for a range by the rules of scene/ticks.go.

/** @import { Gauge, Ruler } from "./data.js" */

/** @type {(count: number) => string} */
export const grouped = (count) => count.toLocaleString("en");

/** The power of ten of the first digit. @type {(x: number) => number} */
const exponent = (x) => Math.floor(Math.log10(Math.abs(x)) + 1e-9);

/** The least of 1, 2 and 5 times a power of ten that reaches x. @type {(x: number) => number} */
function roundUp(x) {
  const power = 10 ** exponent(x);
  return power * ([1, 2, 5].find((digit) => digit * power >= x * (1 - 1e-9)) ?? 10);
}

/** Spells a value with the digits that tell steps apart. @type {(value: number, step: number) => string} */
function decimal(value, step) {
  const last = exponent(step);
  const rounded = Math.round(value / 10 ** last) * 10 ** last;
  const text =
    last > -9 && Math.abs(value) < 1e15
      ? rounded.toFixed(Math.max(-last, 0))
      : rounded.toExponential(Math.max(exponent(rounded) - last, 0));
  return text.replace(/^-/, "−");
}

/** @type {(value: number, compass: string, step: number) => string} */
export function spellAngle(value, compass, step) {
  if (!compass) return `${decimal(value, step)}°`;
  const turned = value - 360 * Math.round(value / 360);
  const digits = decimal(Math.abs(turned), step);
  return `${digits}°${Number(digits) % 180 === 0 ? "" : compass[turned < 0 ? 0 : 1]}`;
}

/** @type {(length: number, unit: string) => string} */
export function spellLength(length, unit) {
  const plain = length === 0 || (length >= 1e-4 && length < 1e12);
  const digits = plain ? length.toLocaleString("en", { maximumSignificantDigits: 5 }) : length.toExponential(4);
  return `${digits} ${unit}`.trim();
}

/**
 * Spells a coordinate, as finely as a step.
 * @type {(gauge: Gauge, value: number, step: number) => string}
 */
export function spellCoordinate({ name, unit, degrees, compass }, value, step) {
  if (compass) return spellAngle(value, compass, step);
  return `${name} = ${degrees ? spellAngle(value, "", step) : `${decimal(value, step)} ${unit}`.trim()}`;
}

/**
 * Returns round ticks that cut an axis, between two scene coordinates, into at most so many parts.
 * @type {(gauge: Gauge, from: number, to: number, parts: number) => Ruler}
 */
export function rulerFor(gauge, from, to, parts) {
  const [low, high] = [from, to].map((at) => gauge.center + at / gauge.scale).sort((a, b) => a - b);
  if (!gauge.name || !(low < high)) return { title: "", ticks: [] };
  const { title, unit, step, offset, label } = (gauge.degrees ? degreeRule : linearRule)(gauge, low, high, parts);
  const [first, last] = [Math.ceil((low - offset) / step - 1e-4), Math.floor((high - offset) / step + 1e-4)];
  const values = Array.from({ length: Math.min(last - first + 1, 100) }, (_, i) => (first + i) * step);
  const remarks = [unit, gauge.remark].filter(Boolean).join(", ");
  return {
    title: remarks ? `${title} (${remarks})` : title,
    ticks: values.map((value) => ({ at: (value + offset - gauge.center) * gauge.scale, label: label(value) })),
  };
}

/**
 * Ticks lie at multiples of the step from the offset, and are labelled by that distance.
 * @typedef {{title: string, unit: string, step: number, offset: number, label: (value: number) => string}} Rule
 */

/** @type {(gauge: Gauge, low: number, high: number, parts: number) => Rule} */
function degreeRule({ name, compass }, low, high, parts) {
  const least = (high - low) / parts;
  const wide = [15, 20, 30, 60, 90, 180].find((degrees) => degrees >= least) ?? 360 * roundUp(least / 360);
  const step = least > 10 ? wide : roundUp(least);
  return { title: name, unit: "", step, offset: 0, label: (value) => spellAngle(value, compass, step) };
}

/** @type {(gauge: Gauge, low: number, high: number, parts: number) => Rule} */
function linearRule({ name, unit }, low, high, parts) {
  const step = roundUp((high - low) / parts);
  let [title, offset, factor] = [name, 0, 1];
  if (Math.abs(low + high) > 4e6 * step) {
    const coarse = 10 ** (exponent(high - low) + 2);
    offset = Math.round(low / coarse) * coarse;
    title += ` ${offset < 0 ? "+" : "−"} ${Number(Math.abs(offset).toPrecision(15))}`;
  }
  const largest = Math.max(Math.abs(low - offset), Math.abs(high - offset));
  if (largest >= 1e7 || largest < 2e-3) {
    const power = 3 * Math.floor(exponent(largest) / 3);
    factor = 10 ** power;
    if (unit) unit = `1e${power} × ${unit}`;
    else title = `${offset ? `(${title})` : title} / 1e${power}`;
  }
  return { title, unit, step, offset, label: (value) => decimal(value / factor, step / factor) };
}
