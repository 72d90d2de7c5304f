// A show's fingerprint, and how well a second of sound fits each place in it. No DOM.

import { BANDS } from "./spectrum.js";

const MAGIC = 0x50464353; // "SCFP"
const VERSION = 1;
const HEADER_BYTES = 8;
/** Neighbouring bands and frames go together, so chance scores spread this much wider than if they were independent. */
const CORRELATION = 1.5;

/**
 * @param {ArrayBuffer} buffer
 * @returns {Uint32Array} A word for each frame, with a bit for each band. A quiet frame is 0.
 */
export function readFingerprint(buffer) {
  const view = new DataView(buffer);
  const readable = buffer.byteLength > HEADER_BYTES && view.getUint32(0, true) === MAGIC;
  if (!readable || view.getUint32(4, true) !== VERSION) throw new Error(`expected a fingerprint of version ${VERSION}`);
  const length = (buffer.byteLength - HEADER_BYTES) >> 2;
  return Uint32Array.from({ length }, (_, frame) => view.getUint32(HEADER_BYTES + 4 * frame, true));
}

/** A stretch of what the phone heard. Its scores are in standard deviations of what chance gives. */
export class Excerpt {
  #words;
  #frames;
  /** @type {Float32Array | undefined} */
  #everywhere;

  /**
   * @param {Uint32Array} words The fingerprint.
   * @param {Float64Array[]} frames
   * @param {number} start The number of its first frame, among all that the phone has heard.
   */
  constructor(words, frames, start) {
    this.#words = words;
    this.start = start;
    // Without its average, a band gives nothing for a quiet passage of the show, or for any other that never changes.
    const average = frames[0].map((_, band) => frames.reduce((sum, frame) => sum + frame[band], 0) / frames.length);
    const centred = frames.map((frame) => frame.map((value, band) => value - average[band]));
    const power = centred.reduce((sum, frame) => frame.reduce((sum, value) => sum + value * value, sum), 0);
    const scale = 2 / (CORRELATION * Math.sqrt(power + 1));
    this.#frames = centred.map((frame) => frame.map((value) => value * scale));
  }

  /** @param {number} offset The show's frame, less the phone's. */
  score(offset) {
    let sum = 0;
    this.#frames.forEach((frame, index) => {
      const word = this.#words[this.start + index + offset] ?? 0;
      for (let band = 0; band < BANDS; band++) sum += ((word >>> band) & 1) * frame[band];
    });
    return sum;
  }

  /**
   * The share of it for which the show has sound there. Beyond the show's ends it counts as having some.
   * @param {number} offset
   */
  audible(offset) {
    return this.#frames.filter((_, index) => this.#words[this.start + index + offset] !== 0).length / this.#frames.length;
  }

  /** Its score at every frame of the show that it could start at. This is the costly part, so it is done once. */
  everywhere() {
    if (this.#everywhere) return this.#everywhere;
    const scores = new Float32Array(this.#words.length);
    const table = new Float32Array(4 * 256);
    this.#frames.forEach((frame, index) => {
      // What each byte of a word is worth. Each entry is an earlier one with one more bit.
      for (let band = 0; band < BANDS; band++) {
        const [base, bit] = [(band >> 3) << 8, 1 << (band & 7)];
        for (let lower = 0; lower < bit; lower++) table[base + bit + lower] = table[base + lower] + frame[band];
      }
      addScores(scores, this.#words.subarray(index), table);
    });
    return (this.#everywhere = scores);
  }
}

/**
 * @param {Float32Array} scores
 * @param {Uint32Array} words
 * @param {Float32Array} table
 */
function addScores(scores, words, table) {
  for (let place = 0; place < words.length; place++) {
    const word = words[place] | 0;
    scores[place] +=
      table[word & 255] + table[256 + ((word >> 8) & 255)] + table[512 + ((word >> 16) & 255)] + table[768 + (word >>> 24)];
  }
}
