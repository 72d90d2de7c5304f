// Finds where in a show a stream of sound is, and keeps to it. No DOM, so that it runs in Node too.

import { Excerpt } from "./fingerprint.js";
import { FRAMES_A_SECOND, Spectrum } from "./spectrum.js";

/** Sound is judged in excerpts of just under a second. Scores are in standard deviations of what chance gives. */
const EXCERPT_FRAMES = 24;
/** A place that was lost is sought for each of these numbers of the latest excerpts. */
const WINDOWS = [3, 4, 5, 6, 8, 10, 12];
/** The shortest window that may choose the first place, and one that is far from the last. */
const [FIRST_WINDOW, LEAP_WINDOW] = [5, 12];
const NEAR_FRAMES = 10 * FRAMES_A_SECOND;
/** Short windows may choose a far place too, if they keep finding it for this long after the first. */
const TRAIL_FRAMES = 9 * EXCERPT_FRAMES;
/** How far it may slip from one of them to the next, as the phone drops sound, and how far apart they may be. */
const [SLIP_FRAMES, TRAIL_GAP_FRAMES] = [2 * FRAMES_A_SECOND, 6 * EXCERPT_FRAMES];
const LOCK_SCORE = 6.5;
/** A place must beat every other by this factor. A jingle that the show plays twice does not. */
const LEAD = 1.4;
const SAME_PLACE_FRAMES = 8;
/** What a part of a window must score by itself, and what each end of a leap's window must. */
const [PART_SCORE, END_SCORE] = [3, 4];
/** Without its best phrase, a window must keep this share of its score, if the show has much sound in the rest. */
const PART_SHARE = 0.45;
const FITS_SCORE = 2;
/** This many excerpts that do not fit, where the show has sound, mean that it has stopped. */
const MISSES = 3;
/** If this many excerpts together would lock, the show was still on as they began. */
const SURE_WINDOW = 3;

export class Tracker {
  /** @type {"searching" | "following" | "lost"} It is lost when the show has stopped, or cannot be heard. */
  state = "searching";
  #words;
  /** How many of the show's frames before each are quiet. */
  #quietBefore;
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
  /** The phone's frame up to which it was the show beyond doubt. */
  #sure = 0;
  #misses = 0;
  /** @type {{ offset: number, first: number, last: number } | undefined} A far place, and when it was found. */
  #trail;

  /**
   * @param {Uint32Array} words The show's fingerprint.
   * @param {number} rate Samples a second.
   */
  constructor(words, rate) {
    this.#words = words;
    const quiet = (this.#quietBefore = new Uint32Array(words.length + 1));
    words.forEach((word, frame) => (quiet[frame + 1] = quiet[frame] + Number(word === 0)));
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

  /**
   * For how many seconds the show may have been over without that being noticed.
   * @param {number} time Seconds since the first sample.
   */
  unsureAt(time) {
    return time - this.#sure / FRAMES_A_SECOND;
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
    const recent = this.#excerpts.slice(-SURE_WINDOW);
    if (together(recent, offset) >= LOCK_SCORE) this.#sure = recent[0].start;
    if (excerpt.score(offset) >= FITS_SCORE) {
      const latest = this.#excerpts.filter(({ start }) => start >= this.#heard - 4 * EXCERPT_FRAMES);
      // One excerpt may fit by chance, and so it takes back one miss only.
      this.#misses = Math.max(this.#misses - 1, 0);
      if (this.#misses > 0) return;
      this.#fitted = this.#heard;
      if (together(latest, offset) >= LOCK_SCORE) this.#offset = peakNear(latest, offset);
    } else if (excerpt.audible(offset) >= 0.5 && ++this.#misses >= MISSES) {
      this.state = "lost";
    }
  }

  #search() {
    const fresh = this.#excerpts.filter(({ start }) => start >= this.#fitted);
    const stood = Math.round(this.#offset);
    // After a noise in the room the show is where it would have been, which needs less proof.
    if (this.state === "lost" && fresh.slice(-2).every((excerpt) => excerpt.score(stood) >= PART_SCORE)) {
      return this.#follow(this.#offset);
    }
    // The first place must fit all that was heard. Trying each part of that would give chance many more tries.
    const lengths = this.state === "lost" ? WINDOWS : [Math.max(fresh.length, FIRST_WINDOW)];
    for (const length of lengths.filter((length) => length <= fresh.length)) {
      const window = fresh.slice(-length);
      const offset = findPlace(window, this.#quietBefore);
      if (offset === undefined || !fitsBeyondOnePhrase(window, offset)) continue;
      const isSure = this.state === "searching" || this.#isNear(window, offset) || fitsFromEndToEnd(window, offset);
      if (isSure || this.#staysAt(window, offset)) return this.#follow(peakNear(window, offset));
    }
  }

  /**
   * Whether the show goes on from about where it was last heard, as after a pause or a break.
   * @param {Excerpt[]} window
   * @param {number} offset
   */
  #isNear([{ start }], offset) {
    return Math.abs(start + offset - (this.#fitted + this.#offset)) < NEAR_FRAMES;
  }

  /**
   * Notes a far place, and says whether it has now been heard for longer than a trailer's clip lasts. A busy phone
   * drops sound, which shifts all that follows, and so it may never hear a leap's whole window fit.
   * @param {Excerpt[]} window
   * @param {number} offset
   */
  #staysAt([{ start }], offset) {
    const trail = this.#trail;
    const goesOn = trail && Math.abs(offset - trail.offset) <= SLIP_FRAMES && start - trail.last <= TRAIL_GAP_FRAMES;
    this.#trail = { offset, first: goesOn ? trail.first : this.#heard, last: this.#heard };
    return start - this.#trail.first >= TRAIL_FRAMES;
  }

  /** @param {number} offset */
  #follow(offset) {
    this.state = "following";
    this.#trail = undefined;
    [this.#offset, this.#fitted, this.#misses] = [offset, this.#heard, 0];
    this.#sure = this.#heard - SURE_WINDOW * EXCERPT_FRAMES;
  }
}

/**
 * @param {Excerpt[]} window
 * @param {Uint32Array} quietBefore
 * @returns {number | undefined} The offset of the one place that it fits, if there is one.
 */
function findPlace(window, quietBefore) {
  const { start } = window[window.length - 1];
  const scores = new Float32Array(quietBefore.length - 1);
  for (const excerpt of window) {
    const [own, shift] = [excerpt.everywhere(), start - excerpt.start];
    for (let place = shift; place < scores.length; place++) scores[place] += own[place - shift];
  }
  const frames = window.length * EXCERPT_FRAMES;
  let [best, rival] = [0, 0];
  for (let place = 0; place < scores.length; place++) {
    const end = place + EXCERPT_FRAMES;
    const quiet = quietBefore[Math.min(end, scores.length)] - quietBefore[Math.max(end - frames, 0)];
    scores[place] /= Math.sqrt(Math.max((frames - quiet) / EXCERPT_FRAMES, 2));
    if (scores[place] > scores[best]) best = place;
  }
  for (let place = 0; place < scores.length; place++) {
    if (scores[place] > rival && Math.abs(place - best) > SAME_PLACE_FRAMES) rival = scores[place];
  }
  return scores[best] >= Math.max(LOCK_SCORE, LEAD * rival) ? best - start : undefined;
}

/**
 * A speaker may say a few words just as they do in the show. So a window must fit without its best two seconds, and
 * its latest half must fit, or the show may have moved on.
 * @param {Excerpt[]} window
 * @param {number} offset
 */
function fitsBeyondOnePhrase(window, offset) {
  const phrase = window.length < FIRST_WINDOW ? 1 : 2;
  const rests = window.slice(phrase - 1).map((_, first) => [...window.slice(0, first), ...window.slice(first + phrase)]);
  const latest = window.filter((excerpt) => excerpt.audible(offset) > 0).slice(-Math.ceil(window.length / 2));
  const least = Math.max(PART_SCORE, PART_SHARE * together(window, offset));
  const fits = (/** @type {Excerpt[]} */ rest) => together(rest, offset) >= (audibleIn(rest, offset) > 2 ? least : PART_SCORE);
  return together(latest, offset) >= PART_SCORE && rests.every(fits);
}

/**
 * An ident or a trailer's clip in a break is too short for this.
 * @param {Excerpt[]} window
 * @param {number} offset
 */
function fitsFromEndToEnd(window, offset) {
  const endsFit = (/** @type {number} */ length) => {
    const ends = [window.slice(0, length), window.slice(-length)].map((end) => together(end, offset));
    return Math.min(...ends) >= Math.max(END_SCORE, Math.max(...ends) / 2);
  };
  return window.length === LEAP_WINDOW && [2, 4].every(endsFit);
}

/**
 * Where the show is quiet, sound neither counts for a place nor against it.
 * @param {Excerpt[]} excerpts
 * @param {number} offset
 */
function together(excerpts, offset) {
  const sum = excerpts.reduce((sum, excerpt) => sum + excerpt.score(offset), 0);
  return sum / Math.sqrt(Math.max(audibleIn(excerpts, offset), 1));
}

/**
 * @param {Excerpt[]} excerpts
 * @param {number} offset
 */
function audibleIn(excerpts, offset) {
  return excerpts.reduce((sum, excerpt) => sum + excerpt.audible(offset), 0);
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
