// Makes a video the clock of a session, and holds it to the session's clip and pauses.

/** @import { Session } from "./session.js" */
/** @import { Media } from "./types.js" */

import { READ_REVEAL_MS } from "./session.js";
import { isQuestion } from "./timeline.js";

const REPORT_EVERY_MS = 250;
const WATCH_START_MS = 25;
const SEEK_SETTLES_MS = 120;
const HAVE_FUTURE_DATA = 3;
const MAX_RATE = 16;
const EVENTS = [
  "play",
  "playing",
  "pause",
  "waiting",
  "seeked",
  "ratechange",
  "ended",
  "emptied",
  "canplay",
  "timeupdate",
];

export class Driver {
  #media;
  #session;
  #stopped = new AbortController();
  #timers = { report: 0, settle: 0, resume: 0 };
  /** @type {{ position: number, rate: number } | undefined} What the server was last told. */
  #told;
  #moving = false;
  #stillAt;
  /** @type {string | null} The question that the video was paused for. */
  #asking = null;
  #resumeAfter = false;
  /** @type {{ end: number, returnTo: number, play: boolean } | undefined} */
  #replay;

  /**
   * @param {Media} media
   * @param {Session} session
   */
  constructor(media, session) {
    this.#media = media;
    this.#session = session;
    this.#stillAt = media.currentTime;
    const { signal } = this.#stopped;
    for (const type of EVENTS) {
      // `timeupdate` only backs up the timer, which a hidden tab slows down.
      media.addEventListener(type, () => (type !== "timeupdate" || document.hidden) && this.#report(), { signal });
    }
    media.addEventListener("seeking", () => this.#seeking(), { signal });
    media.addEventListener("play", () => this.#playing(), { signal });
    media.addEventListener("ended", () => this.#closeStranded(), { signal });
    session.on("welcome", () => (this.#told = undefined));
    session.on("pong", () => this.#told ?? this.#report());
    session.on("change", () => this.#pauseForQuestion());
    this.#report();
  }

  get replaying() {
    return this.#replay !== undefined;
  }

  /**
   * Play a passage again and come back. The session stands still meanwhile, so no question is opened or lost.
   * @param {{ start: number, end: number }} passage
   */
  replay({ start, end }) {
    const play = !this.#media.paused || this.#timers.resume !== 0;
    this.#replay = { returnTo: this.#media.currentTime, play, ...this.#replay, end };
    this.#media.currentTime = start;
    tryToPlay(this.#media);
  }

  endReplay() {
    if (!this.#replay) return;
    const { returnTo, play } = this.#replay;
    this.#replay = undefined;
    this.#media.currentTime = returnTo;
    if (!play) this.#media.pause();
    else if (this.#media.paused) tryToPlay(this.#media);
  }

  stop() {
    this.#stopped.abort();
    Object.values(this.#timers).forEach((timer) => clearTimeout(timer));
  }

  /** Dragging a scrubber seeks many times. Reporting each would open, and then close, every question on the way. */
  #seeking() {
    this.#moving = false;
    this.#stillAt = this.#media.currentTime;
    clearTimeout(this.#timers.settle);
    this.#timers.settle = setTimeout(() => {
      this.#timers.settle = 0;
      this.#report();
    }, SEEK_SETTLES_MS);
  }

  #playing() {
    clearTimeout(this.#timers.resume);
    this.#timers.resume = 0;
    this.#resumeAfter = false;
    const { clip } = this.#session.options;
    if (clip && !this.#replay && this.#media.currentTime >= clip[1]) this.#media.currentTime = clip[0];
  }

  /** A question that runs past the end of the video would never be played past, and so never be revealed. */
  #closeStranded() {
    const session = this.#session;
    for (const cue of session.cuesThatAre("showing")) {
      const stranded = isQuestion(cue) && session.isOpen(cue) && (cue.end ?? 0) > this.#media.duration;
      if (stranded && !this.#replay) session.connection.send({ type: "close", cue: cue.id });
    }
  }

  #report() {
    const media = this.#media;
    clearTimeout(this.#timers.report);
    if (this.#timers.settle) return;
    this.#keepInBounds();
    if (media.seeking && this.#moving) return; // Its `seeking` event is on the way.

    // A video says "playing" up to half a second before it moves, so only movement counts.
    const running = !media.paused && !media.seeking && !media.ended && media.readyState >= HAVE_FUTURE_DATA;
    if (!running) this.#stillAt = media.currentTime;
    this.#moving = running && (this.#moving || Math.abs(media.currentTime - this.#stillAt) > 0.02);
    if (running)
      this.#timers.report = setTimeout(() => this.#report(), this.#moving ? REPORT_EVERY_MS : WATCH_START_MS);

    const position = Math.max(0, this.#replay?.returnTo ?? (this.#moving ? media.currentTime : this.#stillAt));
    const rate = this.#moving && !this.#replay ? Math.min(Math.max(media.playbackRate, 0), MAX_RATE) : 0;
    const { clock, connection, state } = this.#session;
    if (!clock.synced || state.ended || (position === this.#told?.position && rate === this.#told.rate)) return;
    if (connection.send({ type: "timeline", position, rate, at: clock.now() })) this.#told = { position, rate };
  }

  #keepInBounds() {
    const media = this.#media;
    const { clip } = this.#session.options;
    if (this.#replay) {
      if (media.currentTime >= this.#replay.end || media.ended) this.endReplay();
    } else if (clip && media.readyState > 0) {
      if (media.currentTime >= clip[1]) media.pause();
      // Videos round the time that they are given, hence the margin.
      if (media.currentTime < clip[0] - 0.1) media.currentTime = clip[0];
      else if (media.currentTime > clip[1] + 0.5) media.currentTime = clip[1];
    }
  }

  #pauseForQuestion() {
    const { asking, ended } = this.#session.state;
    if (asking === this.#asking) return;
    this.#asking = asking;
    if (asking) {
      this.#resumeAfter ||= !this.#media.paused || this.#timers.resume !== 0;
      clearTimeout(this.#timers.resume);
      this.#timers.resume = 0;
      this.#media.pause();
    } else if (this.#resumeAfter && !ended) {
      this.#timers.resume = setTimeout(() => tryToPlay(this.#media), READ_REVEAL_MS);
    }
  }
}

/**
 * A browser may refuse to play without a click. The video then stays paused, which the session is told.
 * @param {Media} media
 */
export function tryToPlay(media) {
  media.play().catch(() => {});
}
