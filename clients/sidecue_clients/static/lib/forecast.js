// Says when a playing video will move again after a seek. Waiting to see it move would tell the phones too late. No DOM.

/** @import { Cue } from "./types.js" */

import { isQuestion } from "./timeline.js";

/** What Chromium takes for a local file: to find the frame, and then to start the sound, at once or after a hold. */
const USUAL_MS = { find: 85, start: 75, resume: 75 };
const LONGEST_MS = 250;
const PATIENCE_MS = 150;
/** Seeks differ by how far they land from a key frame, so one says little of the next. */
const LEARNING_RATE = 0.25;
/** A video's first moments say little of its pace. */
const STEADY_SECONDS = 0.1;
/** A cue that is due this soon after a seek may come before the news of the seek does. */
const SOON_SECONDS = 0.35;

export class Forecast {
  #questions;
  #starts;
  /** How long this video's seeks have taken. */
  #takes = { ...USUAL_MS };
  /** @type {{ position: number, began: number, hold: number, found?: number } | undefined} */
  #seek;

  /** @param {Cue[]} cues All of the show's. */
  constructor(cues) {
    this.#questions = cues.filter(isQuestion);
    this.#starts = cues.flatMap(({ start }) => start ?? []);
  }

  /**
   * Near a question there is no forecast, since a wrong one could use the question up.
   * @param {number} position Where the seek goes.
   * @param {number} rate
   * @param {number} now
   * @param {number} news Milliseconds that a report needs to reach the phones.
   * @returns {number} Milliseconds for which the video is to be held, so that the phones hear before a cue is due.
   */
  begin(position, rate, now, news) {
    const reach = (rate * 2 * (LONGEST_MS + PATIENCE_MS)) / 1000;
    const risky = this.#questions.some(({ start = 0, end = 0 }) => start - reach < position && position < end + reach);
    const soon = this.#starts.some((start) => position <= start && start < position + rate * SOON_SECONDS);
    const hold = soon && news > USUAL_MS.find ? Math.min(news, LONGEST_MS) : 0;
    this.#seek = risky ? undefined : { position, began: now, hold };
    return this.#seek?.hold ?? 0;
  }

  /**
   * @param {{ currentTime: number, seeking: boolean }} video
   * @param {number} rate
   * @param {number} now
   * @returns {{ position: number, at: number } | undefined} When the video should leave the seek's position, for as
   *   long as that says more than the video does.
   */
  update({ currentTime, seeking }, rate, now) {
    const seek = this.#seek;
    if (!seek) return;
    if (!seeking && seek.found === undefined) this.#learn("find", (seek.found = now) - seek.began);
    const ready = Math.max(seek.found ?? seek.began + this.#takes.find, seek.began + seek.hold);
    const step = seek.hold ? "resume" : "start";
    const at = ready + this.#takes[step];
    const moved = (currentTime - seek.position) / rate;
    const left = now - moved * 1000;
    if (moved < STEADY_SECONDS && left < at + PATIENCE_MS) return { position: seek.position, at };
    if (seek.found !== undefined) this.#learn(step, left - ready);
    this.cancel();
  }

  cancel() {
    this.#seek = undefined;
  }

  /**
   * @param {keyof typeof USUAL_MS} step
   * @param {number} took
   */
  #learn(step, took) {
    this.#takes[step] += LEARNING_RATE * (Math.min(Math.max(took, 0), LONGEST_MS) - this.#takes[step]);
  }
}
