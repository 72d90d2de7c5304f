// Makes a video the clock of a session, and holds it to the session's clip and pauses.

/** @import { Session } from "./session.js" */
/** @import { Cue, Media } from "./types.js" */

import { listen } from "./dom.js";
import { Forecast } from "./forecast.js";
import { Hold } from "./hold.js";
import { READ_REVEAL_MS } from "./session.js";
import { isQuestion } from "./timeline.js";

const REPORT_EVERY_MS = 250;
const WATCH_START_MS = 25;
const SEEK_SETTLES_MS = 120;
const HAVE_FUTURE_DATA = 3;
const MAX_RATE = 16;
const EDGE_SECONDS = 0.05;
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
  /** Whether the video, paused for a question and its answer, is to play on afterwards. */
  #resumeAfter = false;
  #soughtTo;
  #furthest;
  #forecast;
  #hold;
  #endsShow;
  #finished = false;
  /** @type {{ end: number, returnTo: number, play: boolean } | undefined} */
  #replay;

  /**
   * @param {Media} media
   * @param {Session} session
   * @param {object} [options]
   * @param {boolean} [options.endsShow] Whether the show ends when the video has played out.
   * @param {number} [options.furthest] How far it has been watched before.
   * @param {Cue[]} [options.cues] The whole show. With it, phones are told of a seek sooner, and the picture may
   *   wait for them.
   */
  constructor(media, session, { endsShow = false, furthest = 0, cues } = {}) {
    this.#forecast = cues && new Forecast(cues);
    this.#hold = new Hold(media);
    this.#endsShow = endsShow;
    this.#media = media;
    this.#session = session;
    this.#stillAt = this.#soughtTo = media.currentTime;
    this.#furthest = Math.max(furthest, media.currentTime);
    const { signal } = this.#stopped;
    for (const type of EVENTS) {
      // `timeupdate` only backs up the timer, which a hidden tab slows down.
      listen(media, type, () => (type !== "timeupdate" || document.hidden) && this.#report(), signal);
    }
    listen(media, "seeking", () => this.#seeking(), signal);
    listen(media, "play", () => this.#playing(), signal);
    listen(media, "ended", () => endsShow || this.#closeStranded(), signal);
    session.on("welcome", () => this.#startOver());
    session.on("status", ({ driving }) => driving || this.#startOver());
    session.on("error", ({ code, position }) => code === "no_skipping" && (media.currentTime = position));
    for (const type of ["pong", "status"]) session.on(type, () => this.#told ?? this.#report());
    session.on("change", () => this.#pauseForQuestion());
    this.#pauseForQuestion();
    this.#report();
  }

  /** Where the show starts: at 0, or where its clip does. */
  get first() {
    return this.#session.options.clip?.[0] ?? 0;
  }

  get last() {
    return Math.min(this.#session.options.clip?.[1] ?? Infinity, this.#media.duration);
  }

  /** The latest position that may be jumped to. */
  get reach() {
    return this.#session.options.no_skipping ? Math.min(this.#furthest, this.last) : this.last;
  }

  get atEnd() {
    return !this.#replay && this.#media.paused && this.#media.currentTime >= this.last - EDGE_SECONDS;
  }

  /** Whether the show runs. It does while the video only waits for a question and its answer. */
  get playing() {
    return !this.#media.paused || this.#resumeAfter;
  }

  /** The video's speed, which a hold after a seek does not change. */
  get rate() {
    return this.#hold.rate;
  }

  /** Play or pause. During a question, that decides whether the video plays on after it. */
  toggle() {
    if (this.#asking && !this.#replay && this.#media.paused) this.#resumeAfter = !this.#resumeAfter;
    else if (this.#resumeAfter) this.#stayPaused();
    else if (this.#media.paused) tryToPlay(this.#media);
    else this.#media.pause();
    this.#session.refresh();
  }

  get replaying() {
    return this.#replay !== undefined;
  }

  /**
   * Play a passage again and come back. The session stands still meanwhile, so no question is opened or lost.
   * @param {{ start: number, end: number }} passage
   */
  replay({ start, end }) {
    const play = this.playing;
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
    this.#hold.end();
    Object.values(this.#timers).forEach((timer) => clearTimeout(timer));
  }

  /** Dragging a scrubber seeks many times. Reporting each would open, and then close, every question on the way. */
  #seeking() {
    this.#moving = false;
    this.#stillAt = this.#media.currentTime;
    this.#soughtTo = this.#stillAt;
    this.#announceSeek();
    clearTimeout(this.#timers.settle);
    this.#timers.settle = setTimeout(() => {
      this.#timers.settle = 0;
      this.#report();
    }, SEEK_SETTLES_MS);
  }

  #announceSeek() {
    this.#hold.end();
    const { currentTime: position, playbackRate: rate, paused } = this.#media;
    const runsOn = !paused && !this.#replay && rate > 0 && position >= this.first + 1 && position < this.reach - 1;
    this.#forecast?.cancel();
    const { clock, status } = this.#session;
    // A hidden tab's timers are too slow to end a hold.
    const news = status.viewers > 0 && !document.hidden ? clock.roundTrip : 0;
    const wait = runsOn && this.#forecast?.begin(position, rate, clock.now(), news);
    if (wait) this.#hold.begin(wait);
    this.#reportForecast();
  }

  /**
   * It is repeated, since the server passes a small correction on only when two reports agree.
   * @returns {boolean} Whether there is one.
   */
  #reportForecast() {
    const media = this.#media;
    if (media.paused || !this.#mayReport) this.#forecast?.cancel();
    const expected = this.#forecast?.update(media, this.rate, this.#session.clock.now());
    if (!expected) {
      this.#hold.end();
      return false;
    }
    this.#told = undefined;
    this.#tell(expected.position, this.rate, expected.at);
    clearTimeout(this.#timers.report);
    this.#timers.report = setTimeout(() => this.#report(), WATCH_START_MS);
    return true;
  }

  get #mayReport() {
    const { clock, state, status } = this.#session;
    return clock.synced && !state.ended && status.driving;
  }

  /**
   * @param {number} position
   * @param {number} rate
   * @param {number} at
   */
  #tell(position, rate, at) {
    if (position === this.#told?.position && rate === this.#told.rate) return;
    const report = { type: "timeline", position, rate: Math.min(rate, MAX_RATE), at };
    if (this.#session.connection.send(report)) this.#told = { position, rate };
  }

  #playing() {
    this.#stayPaused();
    const { clip } = this.#session.options;
    if (clip && !this.#replay && this.#media.currentTime >= clip[1]) this.#media.currentTime = clip[0];
  }

  #stayPaused() {
    clearTimeout(this.#timers.resume);
    this.#resumeAfter = false;
  }

  /** The server knows nothing of this video's place, after a reconnect or while another window drives. */
  #startOver() {
    this.#told = undefined;
    this.#finished = false;
  }

  /** A question that runs past the end of the video would never be played past, and so never be revealed. */
  #closeStranded() {
    const session = this.#session;
    for (const cue of session.cuesThatAre("showing")) {
      const stranded = isQuestion(cue) && session.isOpen(cue) && (cue.end ?? 0) > this.#media.duration;
      if (stranded && !this.#replay) session.connection.send({ type: "close", cue: cue.id });
    }
  }

  /** The end cannot be undone, so a video that was dragged there does not bring it. */
  #finishIfPlayedOut() {
    const playedOut = this.#endsShow && this.atEnd && this.#soughtTo < this.last - EDGE_SECONDS;
    this.#finished = playedOut && (this.#finished || this.#session.connection.send({ type: "finish" }));
  }

  #report() {
    const media = this.#media;
    clearTimeout(this.#timers.report);
    if (this.#reportForecast() || this.#timers.settle) return;
    this.#keepInBounds();
    if (media.seeking && this.#moving) return; // Its `seeking` event is on the way.

    // A video says "playing" up to half a second before it moves, so only movement counts.
    const running = !media.paused && !media.seeking && !media.ended && media.readyState >= HAVE_FUTURE_DATA;
    if (!running) this.#stillAt = media.currentTime;
    this.#moving = running && (this.#moving || Math.abs(media.currentTime - this.#stillAt) > 0.02);
    if (running)
      this.#timers.report = setTimeout(() => this.#report(), this.#moving ? REPORT_EVERY_MS : WATCH_START_MS);

    if (this.#moving && !this.#replay) this.#furthest = Math.max(this.#furthest, media.currentTime);
    const position = Math.max(0, this.#replay?.returnTo ?? (this.#moving ? media.currentTime : this.#stillAt));
    if (!this.#mayReport) return;
    this.#tell(position, this.#moving && !this.#replay ? Math.max(media.playbackRate, 0) : 0, this.#session.clock.now());
    this.#finishIfPlayedOut();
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
      else if (this.#soughtTo > clip[1] + 0.5) media.currentTime = this.#soughtTo = clip[1];
    }
  }

  #pauseForQuestion() {
    const { state, status } = this.#session;
    const asking = status.driving ? state.asking : null;
    if (asking === this.#asking) return;
    this.#asking = asking;
    if (asking) {
      // A question opens only while the video plays, so a page that loads during one plays on after it.
      this.#resumeAfter = this.playing || this.#told === undefined;
      clearTimeout(this.#timers.resume);
      this.#media.pause();
    } else if (this.#resumeAfter && status.driving && !state.ended && !this.atEnd) {
      this.#timers.resume = setTimeout(() => this.#playOn(), READ_REVEAL_MS);
    } else {
      this.#stayPaused();
    }
  }

  #playOn() {
    const { held, ended } = this.#session.state;
    if (held) {
      this.#timers.resume = setTimeout(() => this.#playOn(), READ_REVEAL_MS);
      return;
    }
    this.#stayPaused();
    if (!ended) tryToPlay(this.#media);
    this.#session.refresh();
  }
}

/**
 * A browser may refuse to play without a click. The video then stays paused, which the session is told.
 * @param {Media} media
 */
export function tryToPlay(media) {
  media.play().catch(() => {});
}
