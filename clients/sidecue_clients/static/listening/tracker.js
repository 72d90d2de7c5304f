// Finds where in a show a stream of sound is, and keeps to it. No DOM, so that it runs in Node too.

import { Excerpt } from "./fingerprint.js";
import { FRAMES_A_SECOND, Spectrum } from "./spectrum.js";

/** Sound is judged in excerpts of just under a second. Scores are in standard deviations of what chance gives. */
const EXCERPT_FRAMES = 24;
/** A place is sought for each of these numbers of the latest excerpts. */
const WINDOWS = [3, 4, 5, 6, 8, 10, 12];
const LOCK_SCORE = 6.5;
/** A place must beat every other by this factor. A jingle that the show plays twice does not. */
const LEAD = 1.5;
const SAME_PLACE_FRAMES = 8;
/** Every third of a window must fit, by this score and this share of the best third, or one word could decide. */
const PART_SCORE = 2;
const PART_SHARE = 0.3;
const FITS_SCORE = 2;
/** This many excerpts that do not fit, where the show has sound, mean that it has stopped. */
const MISSES = 3;
/** A leap from a known place must last this many excerpts, which an ident or a trailer's clip in a break does not. */
const LEAP_WINDOW = 12;
const NEAR_FRAMES = 10 * FRAMES_A_SECOND;

export class Tracker {
  /** @type {"searching" | "following" | "lost"} It is lost when the show has stopped, or cannot be heard. */
  state = "searching";
  #words;
  #spectrum;
  /** @type {Float64Array[]} */
  #frames = [];
  #heard = 0;
  /** @type {Excerpt[]} Oldest first. */
  #excerpts = [];
  /** The show's frame, less the phone's. */
  #offset = 0;
  /** The phone's frame up to which the sound last fitted. */
  #fitted = 0;
  #misses = 0;

  /**
   * @param {Uint32Array} words The show's fingerprint.
   * @param {number} rate Samples a second.
   */
  constructor(words, rate) {
    this.#words = words;
    this.#spectrum = new Spectrum(rate);
  }

  /**
   * The position in the show or, while lost, where it was last heard.
   * @param {number} time Seconds since the first sample.
   */
  positionAt(time) {
    const position = (this.state === "lost" ? this.#fitted / FRAMES_A_SECOND : time) + this.#offset / FRAMES_A_SECOND;
    return Math.min(Math.max(position, 0), this.#words.length / FRAMES_A_SECOND);
  }

  /** @param {Float32Array} samples */
  hear(samples) {
    for (const frame of this.#spectrum.push(samples)) {
      if (this.#frames.push(frame) < EXCERPT_FRAMES) continue;
      const excerpt = new Excerpt(this.#words, this.#frames.splice(0), this.#heard);
      this.#excerpts = [...this.#excerpts, excerpt].slice(-LEAP_WINDOW);
      this.#heard += EXCERPT_FRAMES;
      if (this.state === "following") this.#check(excerpt);
      if (this.state !== "following") this.#search();
    }
  }

  /** @param {Excerpt} excerpt */
  #check(excerpt) {
    const offset = Math.round(this.#offset);
    if (excerpt.score(offset) >= FITS_SCORE) {
      const latest = this.#excerpts.filter(({ start }) => start >= this.#heard - 4 * EXCERPT_FRAMES);
      // One excerpt may fit by chance, and so it takes back one miss only.
      this.#misses = Math.max(this.#misses - 1, 0);
      if (this.#misses > 0) return;
      this.#fitted = this.#heard;
      if (together(latest, offset) >= LOCK_SCORE) this.#offset = peakNear(latest, offset);
    } else if (excerpt.isAudible(offset) && ++this.#misses >= MISSES) {
      this.state = "lost";
    }
  }

  #search() {
    const fresh = this.#excerpts.filter(({ start }) => start >= this.#fitted);
    const stood = Math.round(this.#offset);
    // After a noise in the room the show is where it would have been, which needs less proof.
    if (this.state === "lost" && fresh.slice(-2).every((excerpt) => excerpt.score(stood) >= 1.5 * FITS_SCORE)) {
      return this.#follow(this.#offset);
    }
    for (const length of WINDOWS.filter((length) => length <= fresh.length)) {
      const window = fresh.slice(-length);
      const offset = findPlace(window);
      if (offset === undefined) continue;
      // After a pause or a break the show goes on from about where it was last heard.
      const [first, last] = [window[0].start + offset, this.#fitted + stood];
      const isNear = first > last - NEAR_FRAMES && offset < stood + SAME_PLACE_FRAMES && (first < last + NEAR_FRAMES || offset > stood - NEAR_FRAMES);
      if (this.state === "searching" || isNear || (length === LEAP_WINDOW && fitsThroughout(window, offset, 4))) {
        return this.#follow(peakNear(window, offset));
      }
    }
  }

  /** @param {number} offset */
  #follow(offset) {
    this.state = "following";
    [this.#offset, this.#fitted, this.#misses] = [offset, this.#heard, 0];
  }
}

/**
 * @param {Excerpt[]} window
 * @returns {number | undefined} The offset of the one place that it fits, if there is one.
 */
function findPlace(window) {
  const { start } = window[window.length - 1];
  const sums = new Float32Array(window[0].everywhere().length);
  for (const excerpt of window) {
    const [scores, shift] = [excerpt.everywhere(), start - excerpt.start];
    for (let place = shift; place < sums.length; place++) sums[place] += scores[place - shift];
  }
  let [best, rival] = [0, 0];
  for (let place = 0; place < sums.length; place++) if (sums[place] > sums[best]) best = place;
  for (let place = 0; place < sums.length; place++) {
    if (sums[place] > rival && Math.abs(place - best) > SAME_PLACE_FRAMES) rival = sums[place];
  }
  const standsOut = sums[best] >= LOCK_SCORE * Math.sqrt(window.length) && sums[best] >= LEAD * rival;
  return standsOut && fitsThroughout(window, best - start, 3) ? best - start : undefined;
}

/**
 * Parts in which the show is quiet are excused, but two must be left.
 * @param {Excerpt[]} window
 * @param {number} offset
 * @param {number} count Of parts.
 */
function fitsThroughout(window, offset, count) {
  const edge = (/** @type {number} */ part) => Math.round((part * window.length) / count);
  const parts = Array.from({ length: count }, (_, part) => window.slice(edge(part), edge(part + 1)));
  const scores = parts
    .filter((part) => part.some((excerpt) => excerpt.isAudible(offset)))
    .map((part) => together(part, offset));
  return scores.length >= count - 1 && Math.min(...scores) >= Math.max(PART_SCORE, PART_SHARE * Math.max(...scores));
}

/**
 * @param {Excerpt[]} excerpts
 * @param {number} offset
 */
function together(excerpts, offset) {
  return excerpts.reduce((sum, excerpt) => sum + excerpt.score(offset), 0) / Math.sqrt(excerpts.length);
}

/**
 * The top of a parabola through three scores, which lies between frames.
 * @param {Excerpt[]} excerpts
 * @param {number} offset
 */
function peakNear(excerpts, offset) {
  const [before, at, after] = [-1, 0, 1].map((step) => together(excerpts, offset + step));
  const bend = before - 2 * at + after;
  return bend < 0 ? offset + Math.min(Math.max((before - after) / (2 * bend), -1), 1) : offset;
}
