// A broadcaster's player, as a session needs it: a media element whose time is the programme's.

/** @import { ProgrammeTime } from "../types/embed.js" */

import { listen } from "../lib/dom.js";

const LOOK_EVERY_MS = 50;
const STILL_SECONDS = 0.4;
const HAVE_CURRENT_DATA = 2;
const EVENTS = "play playing pause waiting seeking seeked ratechange ended emptied canplay timeupdate".split(" ");

/**
 * @param {any} player A media element, an element that holds one, or a video.js player.
 * @returns {HTMLMediaElement | null}
 */
export function mediaOf(player) {
  const element = typeof player?.el === "function" ? player.el() : player;
  if (element instanceof HTMLMediaElement) return element;
  if (!(element instanceof Element)) return null;
  return (element.shadowRoot?.querySelector("video, audio") ?? element.querySelector("video, audio")) || null;
}

/**
 * @param {ProgrammeTime} programmeTime
 * @param {number} currentTime
 * @returns {number | null} Null unless the function gave a number.
 */
export function readTime(programmeTime, currentTime) {
  const time = programmeTime(currentTime);
  return typeof time === "number" && Number.isFinite(time) ? time : null;
}

/** While the video plays something else, this looks like a video that waits for data. */
export class ProgrammeMedia extends EventTarget {
  #video;
  #programmeTime;
  /** The programme's last known time, and the video's when that was first seen. */
  #last = { time: 0, videoTime: Infinity };
  #interrupted = false;
  #stopped = new AbortController();

  /**
   * @param {HTMLMediaElement} video
   * @param {ProgrammeTime} programmeTime During an advert it may give null, or stand still.
   */
  constructor(video, programmeTime) {
    super();
    this.#video = video;
    this.#programmeTime = programmeTime;
    this.#look();
    const { signal } = this.#stopped;
    for (const type of EVENTS) listen(video, type, () => this.#look(type), signal);
    const timer = setInterval(() => this.#look(), LOOK_EVERY_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  get currentTime() {
    return readTime(this.#programmeTime, this.#video.currentTime) ?? this.#last.time;
  }

  /** An advert on the way makes this fall short. Whoever keeps the video in bounds then moves it again. */
  set currentTime(time) {
    this.#video.currentTime += time - this.currentTime;
  }

  get duration() {
    return this.#video.ended ? this.currentTime : Infinity;
  }

  get readyState() {
    return Math.min(this.#video.readyState, this.#interrupted ? HAVE_CURRENT_DATA : Infinity);
  }

  get ended() {
    return this.#video.ended;
  }

  get paused() {
    return this.#video.paused;
  }

  get seeking() {
    return this.#video.seeking;
  }

  get playbackRate() {
    return this.#video.playbackRate;
  }

  play() {
    return this.#video.play();
  }

  pause() {
    this.#video.pause();
  }

  stop() {
    this.#stopped.abort();
  }

  /** @param {string} [event] One of the video's, to pass on. */
  #look(event) {
    const videoTime = this.#video.currentTime;
    const time = readTime(this.#programmeTime, videoTime);
    if (time !== null && (time !== this.#last.time || videoTime < this.#last.videoTime)) this.#last = { time, videoTime };
    const before = this.#interrupted;
    this.#interrupted = time === null || videoTime - this.#last.videoTime > STILL_SECONDS;
    if (event) this.dispatchEvent(new Event(event));
    if (this.#interrupted !== before) this.dispatchEvent(new Event(this.#interrupted ? "waiting" : "playing"));
  }
}
