// Says when a playing video will move again after a seek. Waiting to see it move would tell the phones too late. No DOM.

/** @import { Cue } from "./types.js" */

import { isQuestion } from "./timeline.js";

const USUAL_MS = 130;
const LONGEST_MS = 400;
const PATIENCE_MS = 150;
/** A video's first moments say little of its pace. */
const STEADY_SECONDS = 0.1;

export class Forecast {
  #questions;
  /** How long this video's seeks have taken. */
  #takes = USUAL_MS;
  /** @type {{ position: number, at: number } | undefined} */
  #seek;

  /** @param {Cue[]} cues All of the show's. */
  constructor(cues) {
    this.#questions = cues.filter(isQuestion);
  }

  /**
   * @param {number} position Where the seek goes.
   * @param {number} rate
   * @param {number} now
   * @returns {number | undefined} When the video should leave `position`. Near a question there is no forecast, since
   *   a wrong one could use the question up.
   */
  begin(position, rate, now) {
    const reach = (rate * (LONGEST_MS + PATIENCE_MS)) / 1000;
    const risky = this.#questions.some(({ start = 0, end = 0 }) => start - reach < position && position < end + reach);
    this.#seek = risky ? undefined : { position, at: now };
    return this.#seek && now + this.#takes;
  }

  /**
   * Whether the forecast still says more than the video does. Once the video moves steadily, its delay is learnt.
   * @param {number} position
   * @param {number} rate
   * @param {number} now
   */
  stands(position, rate, now) {
    if (!this.#seek) return false;
    const moved = (position - this.#seek.position) / rate;
    const lost = now - this.#seek.at - moved * 1000;
    if (moved < STEADY_SECONDS && lost < this.#takes + PATIENCE_MS) return true;
    this.#takes = (this.#takes + Math.min(Math.max(lost, 0), LONGEST_MS)) / 2;
    this.cancel();
    return false;
  }

  cancel() {
    this.#seek = undefined;
  }
}
