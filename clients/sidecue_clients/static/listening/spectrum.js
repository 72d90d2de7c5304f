// Turns sound into what a fingerprint has a bit for: how much each band rose against those around it. No DOM.
// sidecue_analysis/fingerprint.py hears the show in the same way.

export const BANDS = 32;
export const FRAMES_A_SECOND = 25;

const [LOWEST_HZ, HIGHEST_HZ] = [250, 3400];
const FILTER_RATE = 8000;
const HOP = FILTER_RATE / FRAMES_A_SECOND;
const STEP = (HIGHEST_HZ / LOWEST_HZ) ** (1 / (BANDS - 1));
const EARLIER_FRAMES = 3;
const NEIGHBOURS = 4;
const FLOOR = 1e-14;
/** A rise much greater than this counts no more, so that a clatter in the room cannot outweigh the television. */
const GREAT_RISE = 0.7;
/** The sections of a Butterworth filter of the sixth order. */
const LOW_PASS_Q = [0.518, 0.707, 1.932];

export class Spectrum {
  #lowPass;
  #stride;
  /** Where the next sample at the filters' rate lies, in samples from the start of what is pushed next. */
  #next = 0;
  #previous = 0;
  #hop = new Float64Array(HOP);
  #filled = 0;
  #scratch = new Float64Array(HOP);
  #bands = Array.from({ length: BANDS }, (_, band) =>
    [0, 1].map(() => new Biquad("band", (LOWEST_HZ * STEP ** band) / FILTER_RATE, 1 / (STEP - 1))),
  );
  /** A frame's window is a triangle over two hops. This is the energy under its rising side. */
  #rising = new Float64Array(BANDS);
  /** @type {Float64Array[]} */
  #earlier = [];

  /** @param {number} rate Samples a second. */
  constructor(rate) {
    this.#stride = rate / FILTER_RATE;
    this.#lowPass = rate > FILTER_RATE ? LOW_PASS_Q.map((q) => new Biquad("low", 3600 / rate, q)) : [];
  }

  /**
   * @param {Float32Array} samples
   * @returns {Float64Array[]} The frames that they complete, each with a value from -1 to 1 for each band.
   */
  push(samples) {
    // The trace of noise keeps the filters from ringing down to denormal numbers in silence, which are very slow.
    const sound = new Float64Array(samples).map((sample, index) => sample + (index & 1 ? 1e-20 : 0));
    for (const filter of this.#lowPass) filter.run(sound, sound);
    const frames = [];
    for (; this.#next < sound.length - 1; this.#next += this.#stride) {
      const whole = Math.floor(this.#next);
      const before = whole < 0 ? this.#previous : sound[whole];
      this.#hop[this.#filled++] = before + (sound[whole + 1] - before) * (this.#next - whole);
      if (this.#filled === HOP) frames.push(this.#frame());
    }
    this.#next -= sound.length;
    this.#previous = sound[sound.length - 1] ?? this.#previous;
    return frames;
  }

  #frame() {
    this.#filled = 0;
    const band = this.#scratch;
    const levels = new Float64Array(BANDS);
    this.#bands.forEach(([first, second], index) => {
      first.run(this.#hop, band);
      second.run(band, band);
      let [all, rising] = [0, 0];
      for (let sample = 0; sample < HOP; sample++) {
        const energy = band[sample] * band[sample];
        all += energy;
        rising += energy * sample;
      }
      levels[index] = Math.log((this.#rising[index] + all - rising / HOP) / HOP + FLOOR);
      this.#rising[index] = rising / HOP;
    });
    const earlier = this.#earlier.length > 0 ? this.#earlier : [levels];
    const rises = levels.map((level, index) => level - mean(earlier.map((frame) => frame[index])));
    this.#earlier = [...this.#earlier, levels].slice(-EARLIER_FRAMES);
    const around = (/** @type {number} */ index) => rises.subarray(Math.max(index - NEIGHBOURS, 0), index + NEIGHBOURS + 1);
    return rises.map((rise, index) => Math.tanh((rise - mean(around(index))) / GREAT_RISE));
  }
}

class Biquad {
  #numbers;
  #state = new Float64Array(2);

  /**
   * @param {"low" | "band"} pass
   * @param {number} frequency In cycles a sample.
   * @param {number} q
   */
  constructor(pass, frequency, q) {
    const [cos, alpha] = [Math.cos(2 * Math.PI * frequency), Math.sin(2 * Math.PI * frequency) / (2 * q)];
    const forward = pass === "band" ? [alpha, 0, -alpha] : [(1 - cos) / 2, 1 - cos, (1 - cos) / 2];
    this.#numbers = Float64Array.from([...forward, -2 * cos, 1 - alpha], (number) => number / (1 + alpha));
  }

  /**
   * @param {Float64Array} input
   * @param {Float64Array} output
   */
  run(input, output) {
    const numbers = this.#numbers;
    const b0 = numbers[0], b1 = numbers[1], b2 = numbers[2], a1 = numbers[3], a2 = numbers[4];
    let one = this.#state[0], two = this.#state[1];
    for (let index = 0; index < input.length; index++) {
      const sample = input[index];
      const result = b0 * sample + one;
      one = b1 * sample + two - a1 * result;
      two = b2 * sample - a2 * result;
      output[index] = result;
    }
    this.#state[0] = one;
    this.#state[1] = two;
  }
}

/** @param {number[] | Float64Array} values */
function mean(values) {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index];
  return sum / values.length;
}
