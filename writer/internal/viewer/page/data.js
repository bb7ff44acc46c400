// Reads what content.go and columns.go wrote.

/** @typedef {number[]} Vector Three scene coordinates. The box is centred on 0, and its longest side is 1. */
/** @typedef {{title: string, ticks: {at: number, label: string}[] | null}} Ruler */
/** @typedef {{azimuth: number, elevation: number, parallel: boolean}} View */

/**
 * An axis of a flat scene, whose coordinate at x is center + x / scale.
 * @typedef {object} Gauge
 * @property {string} name It is empty where the axis has no ticks.
 * @property {string} unit
 * @property {string} remark What follows the unit in a title.
 * @property {boolean} degrees
 * @property {string} compass For degrees, the letters of the negative and the positive side, if they have any.
 * @property {number} center
 * @property {number} scale
 */

/**
 * @typedef {object} Legend
 * @property {string} name
 * @property {string} title
 * @property {Ruler["ticks"]} ticks
 * @property {boolean} bar Tones 0 to 254 are a scale, on which the ticks lie from 0 to 1.
 * @property {boolean} under Some values lie below the scale.
 * @property {boolean} over Some values lie above it.
 * @property {{tone: number, label: string}[]} [keys]
 * @property {string} palette RGBA for each of 256 tones, in base64.
 * @property {boolean} [plain] The lines have one colour, and leave the others to the slice.
 */

/**
 * @typedef {object} Backdrop
 * @property {{size: number[], isSlice: boolean}[]} sheets
 * @property {Legend} [slice]
 * @property {string} greys The slice's palette beside lines that have colours of their own.
 * @property {Legend} land Its colour is that of tone 0. It has a key if any land is drawn.
 */

/**
 * @typedef {object} Content
 * @property {boolean} light
 * @property {boolean} endsOnly
 * @property {boolean} bothWays
 * @property {boolean} flat The domain is the plane z = 0.
 * @property {Vector} half The box's positive corner.
 * @property {Vector[][]} [outline] The domain's edges, where they are not the box's.
 * @property {Vector[][]} [guides] Lines on the faces of a curved domain.
 * @property {{text: string, at: Vector, beside: Vector}[]} [labels] The names of guides that are a graticule.
 * @property {{center: Vector, radius: number}} [core] The inner sphere of a shell.
 * @property {Vector[][]} [section] Where meshes cut a flat domain.
 * @property {Ruler[]} rulers Those of a solid scene.
 * @property {Gauge[]} gauges Those of a flat one.
 * @property {{pole: number, turn: number}} [polar] The stereographic projection of a polar map.
 * @property {View} view
 * @property {number} lineWidth
 * @property {number} dotWidth
 * @property {number} opening The index of the first colouring to show.
 * @property {Legend[]} colorings
 * @property {Backdrop} backdrop
 * @property {{reason: number, name: string, ends: number, held: number}[]} reasons Held counts the ends on the page.
 * @property {string[]} [sources]
 * @property {{unit: string, size: number}} length Lengths over the size are in the unit.
 * @property {boolean} roughLengths
 * @property {number} placeSteps Steps of a coordinate to a scene unit.
 * @property {{at: number, label: string}[]} [moments] The times of pathlines that the slider stops at, from 0 to 1.
 * @property {number} clockSteps Steps of the clock to its unit.
 * @property {string} columns
 */

/** @typedef {Awaited<ReturnType<typeof unpack>>} Trace */

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

/**
 * Returns a function that gives the next column.
 * @param {Uint8Array} bytes
 */
function columnReader(bytes) {
  let at = 0;
  const varint = () => {
    const negative = bytes[at] & 1;
    let value = (bytes[at] & 127) >> 1;
    for (let weight = 64; bytes[at++] > 127; weight *= 128) value += (bytes[at] & 127) * weight;
    return negative ? -value - 1 : value;
  };
  return () => {
    const values = new Float64Array(varint());
    const differences = varint();
    for (let i = 0; i < values.length; i++) values[i] = varint();
    for (let d = 0; d < differences; d++) {
      for (let i = 1; i < values.length; i++) values[i] += values[i - 1];
    }
    return values;
  };
}

/**
 * Returns the sum of the values before each one, and then that of all.
 * @param {Float64Array} values
 */
function runningSums(values) {
  const sums = new Int32Array(values.length + 1);
  for (let i = 0; i < values.length; i++) sums[i + 1] = sums[i] + values[i];
  return sums;
}

/** @type {(high: Float64Array, low: Float64Array) => BigInt64Array} */
const joinHalves = (high, low) => BigInt64Array.from(high, (half, i) => (BigInt(half) << 32n) + BigInt(low[i]));

/** @param {Content} content */
export async function unpack(content) {
  const stream = new Blob([fromBase64(content.columns)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const column = columnReader(new Uint8Array(await new Response(stream).arrayBuffer()));
  const places = () => {
    const axes = [column(), column(), column()];
    const joined = new Float32Array(3 * axes[0].length);
    for (let i = 0; i < joined.length; i++) joined[i] = axes[i % 3][Math.floor(i / 3)] / content.placeSteps;
    return joined;
  };
  const surface = () => ({ vertices: places(), triangles: new Uint32Array(column()) });
  // The order is that of the columns.
  return {
    /** Line l has the points from starts[l] up to starts[l + 1]. */
    starts: runningSums(column()),
    ids: joinHalves(column(), column()),
    lengths: new Float32Array(new Uint32Array(column()).buffer),
    sources: new Int32Array(column()),
    /** The reasons of the backward ends and of the forward ends; 0 was not traced. */
    ends: [new Int32Array(column()), new Int32Array(column())],
    /** x, y and z of each point. */
    points: places(),
    /** Whether a segment leads from a point to the next. */
    joined: new Uint8Array(column()),
    /** When a particle passes each point: for pathlines as moments count, and else in seconds of play. */
    clock: column().map((steps) => steps / content.clockSteps),
    /** The tone of each point, for each colouring. */
    tones: content.colorings.map(() => new Uint8Array(column())),
    meshes: surface(),
    /** The border of what is missing in a volume. */
    border: surface(),
    sheets: content.backdrop.sheets.map(() => ({
      ...surface(),
      /** Where each vertex lies in the image, from 0 to 1 across and up. */
      places: [column(), column()].map((shares) => shares.map((steps) => steps / content.placeSteps)),
      samples: new Uint16Array(column()),
    })),
  };
}
