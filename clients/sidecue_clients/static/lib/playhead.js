// The timeline as one viewer lives it: late by their lag, and steady through a stall. No DOM.

/** @import { Timeline } from "./types.js" */

import { positionAt } from "./timeline.js";

const SLIP_SECONDS = 0.5;
const HOLD_SLIP_MS = 2000;
const LONGEST_LAG_MS = 120_000;
const NEAR_REST_SECONDS = 1.5;

export class Playhead {
  /** The timeline in force. */
  timeline;
  #timelines;
  /** The position before a report set it back a little, as a stall does. Cues keep to it a while, and do not blink. */
  #slip = { position: 0, until: 0 };

  /** @param {Timeline[]} [timelines] Oldest first. */
  constructor(timelines = [{ position: 0, rate: 0, at: 0, host: false }]) {
    this.#timelines = timelines;
    this.timeline = timelines[0];
  }

  /** The timeline of a viewer with no lag. */
  get newest() {
    return this.#timelines[this.#timelines.length - 1];
  }

  /** @param {Timeline} timeline */
  add(timeline) {
    this.#timelines.push(timeline);
    while (this.#timelines[1].at < timeline.at - LONGEST_LAG_MS) this.#timelines.shift();
  }

  /**
   * @param {number} now The viewer's time.
   * @param {boolean} lagging If not, the newest timeline counts at once.
   * @returns {number} Milliseconds until this is next needed.
   */
  advance(now, lagging) {
    const later = lagging ? this.#timelines.findIndex(({ at }, index) => index > 0 && at > now) : -1;
    const timeline = this.#timelines[(later < 0 ? this.#timelines.length : later) - 1];
    if (timeline !== this.timeline) {
      const { position } = this.steady(now);
      const back = position - positionAt(timeline, now);
      this.#slip = { position, until: back > 0 && back < SLIP_SECONDS ? now + HOLD_SLIP_MS : 0 };
      this.timeline = timeline;
    }
    const times = [this.#slip.until, this.#timelines[later]?.at ?? 0];
    return Math.min(...times.map((time) => (time > now ? time - now : Infinity)));
  }

  /** @param {number} now */
  position(now) {
    return positionAt(this.timeline, now);
  }

  /**
   * When a viewer with no lag was last at a position. Beyond what is known, the show is taken to play at its usual speed.
   * @param {number} position
   * @param {number} now
   */
  timeOf(position, now) {
    let until = now;
    for (const timeline of [...this.#timelines].reverse()) {
      if (position >= timeline.position && position <= positionAt(timeline, until)) {
        return timeline.rate > 0 ? timeline.at + ((position - timeline.position) / timeline.rate) * 1000 : until;
      }
      until = timeline.at;
    }
    const later = this.#timelines.find((timeline) => timeline.position > position);
    return later ? later.at - (later.position - position) * 1000 : now + (position - positionAt(this.newest, now)) * 1000;
  }

  /** When the show goes on from the timeline in force, if it has already done so for a viewer with no lag. */
  get resumesAt() {
    return this.#timelines.slice(this.#timelines.indexOf(this.timeline) + 1).find(({ rate }) => rate > 0)?.at;
  }

  /**
   * The position at which the show stood still, as for a break, if that is about here. Otherwise this one.
   * @param {number} position
   */
  restNear(position) {
    const rest = this.#timelines.find((one) => one.rate === 0 && Math.abs(one.position - position) < NEAR_REST_SECONDS);
    return rest?.position ?? position;
  }

  /**
   * The timeline that cues follow.
   * @param {number} now
   * @returns {Timeline}
   */
  steady(now) {
    const position = Math.max(this.position(now), now < this.#slip.until ? this.#slip.position : -Infinity);
    return { ...this.timeline, position, at: now };
  }
}
