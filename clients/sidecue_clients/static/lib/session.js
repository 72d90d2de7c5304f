// A client's copy of a session. It says "change" after every message, and at the instant a cue starts or ends.

/** @import { Cue, Leader, Message, Options, Reveal, State, Status, Timeline } from "./types.js" */

import { ServerClock } from "./clock.js";
import { Connection } from "./connection.js";
import { listen } from "./dom.js";
import { Playhead } from "./playhead.js";
import { isQuestion, standing } from "./timeline.js";

const COUNTDOWN_STEP_MS = 250;
const GRACE_SECONDS = 2;
const REVEAL_WITHIN_MS = 5000;
const SAME_PLACE_SECONDS = 0.5;
export const READ_REVEAL_MS = 7000;

export class Session {
  clock = new ServerClock();
  title = "";
  welcomed = false;
  /** @type {Options} */
  options = {};
  /** @type {State} */
  state = { held: false, locked: false, ended: false, asking: null, delay: 0 };
  /** @type {Status} */
  status = { viewers: 0, answered: {}, driving: true };
  /** @type {Leader[]} */
  leaderboard = [];
  /** How many viewers are ranked. */
  players = 0;
  /** @type {Map<string, Cue>} A cue stays the same object until its content changes. */
  cues = new Map();
  /** @type {Map<string, Reveal>} */
  reveals = new Map();
  /** Seconds by which this viewer's television is behind the session. */
  lag = 0;

  #playhead = new Playhead();
  /** @type {Map<string, number>} The lag that a question began under, where it has been raised since. */
  #formerLags = new Map();
  /** @type {Map<string, { until: number, position: number }>} Questions that stay up for their reveal. */
  #lingering = new Map();
  /** @type {Set<Cue>} The questions whose time it was at the last refresh. */
  #due = new Set();
  /** @type {Map<string, ((message: Message) => void)[]>} */
  #listeners = new Map();
  #closed = new AbortController();
  #timer = 0;

  /**
   * @param {URL} root
   * @param {string} code
   * @param {() => object} hello
   */
  constructor(root, code, hello) {
    const url = new URL(`ws/${encodeURIComponent(code)}`, root);
    url.protocol = url.protocol.replace("http", "ws");
    this.connection = new Connection({
      url,
      clock: this.clock,
      hello,
      onMessage: (message) => this.#receive(message),
      onDrop: () => this.#receive({ type: "drop" }),
    });
    const { signal } = this.#closed;
    const check = () => document.hidden || this.connection.check();
    listen(window, "online", check, signal);
    listen(window, "pageshow", check, signal);
    listen(document, "visibilitychange", check, signal);
    this.connection.open();
  }

  /**
   * @param {string} type A message's type, "drop" or "change". The session has been updated by then.
   * @param {(message: Message) => void} listener
   */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  /** Aborts when this copy is closed. */
  get signal() {
    return this.#closed.signal;
  }

  close() {
    this.#closed.abort();
    this.#listeners.clear();
    this.connection.close();
    clearTimeout(this.#timer);
  }

  /** The server's time, less this viewer's lag. */
  now() {
    return this.clock.now() - this.lag * 1000;
  }

  /** @returns {Timeline} */
  get timeline() {
    return this.#playhead.timeline;
  }

  get position() {
    return this.#playhead.position(this.now());
  }

  /**
   * The lag of a television that is at this position now. It is negative for one that is ahead of the session.
   * @param {number} position
   */
  lagOf(position) {
    const now = this.clock.now();
    return (now - this.#playhead.timeOf(position, now)) / 1000;
  }

  /** @param {number} position Where a television has stopped, which is known only roughly. */
  restNear(position) {
    return this.#playhead.restNear(position);
  }

  /** Whether the show has yet to leave its first moment, on this viewer's television. */
  get atStart() {
    return this.position <= (this.options.clip?.[0] ?? 0) + SAME_PLACE_SECONDS;
  }

  /** When a scheduled show starts or comes back from a break, on this viewer's time. Null while it plays for them. */
  get playsAt() {
    const { schedule } = this.state;
    if (!schedule || this.timeline.rate > 0) return null;
    return this.#playhead.resumesAt ?? schedule.break_until ?? (this.atStart ? schedule.starts_at : null);
  }

  /**
   * @returns {"connecting" | "offline" | "stopped" | "ended" | "held" | "no_host" | "soon" | "break" | "paused" | "live"}
   */
  get condition() {
    const { ended, held, asking, started, ending, schedule } = this.state;
    if (ended) return "ended";
    if (this.connection.state !== "online") return this.connection.state;
    if (held) return "held";
    if (!this.timeline.host) return "no_host";
    if (this.timeline.rate > 0 || asking || ending) return "live";
    if (this.inLobby || (schedule && (!started || this.atStart))) return "soon";
    return this.playsAt ? "break" : "paused";
  }

  /** Whether nothing has happened yet. */
  get inLobby() {
    return !this.state.started && !this.state.ended && this.atStart && this.reveals.size === 0;
  }

  /**
   * @param {Cue} cue
   * @returns {ReturnType<typeof standing>}
   */
  standing(cue) {
    const now = this.clock.now() - Math.min(this.lag, this.#formerLags.get(cue.id) ?? Infinity) * 1000;
    const found = standing(cue, this.#playhead.steady(now), now);
    if (this.options.self_paced && this.state.asking === cue.id) return { ...found, phase: "showing" };
    const closesIn = (this.state.closing?.[cue.id] ?? Infinity) - now;
    if (found.phase === "coming" || closesIn === Infinity) return found;
    const left = Math.min(found.left, closesIn / 1000);
    const changesIn = left > 0 ? Math.min(found.changesIn, closesIn) : Infinity;
    return { ...found, phase: left > 0 ? "showing" : "past", left, changesIn };
  }

  /** @param {Cue} cue */
  isOpen(cue) {
    return !this.reveals.has(cue.id) && this.standing(cue).phase === "showing";
  }

  /**
   * What a question's countdown shows, if it has one.
   * @param {Cue} cue
   */
  countdown(cue) {
    return this.isOpen(cue) && !this.options.self_paced ? this.standing(cue) : null;
  }

  /**
   * Seconds until the answer comes: when the question has closed for the viewer who is furthest behind.
   * @param {Cue} cue
   */
  revealIn(cue) {
    const lag = Math.min(this.lag, this.#formerLags.get(cue.id) ?? Infinity);
    return this.standing(cue).left + (this.options.max_lag ?? 0) - lag + (this.state.closing?.[cue.id] ? 0 : GRACE_SECONDS);
  }

  /**
   * The cues in one phase, the latest to arrive first.
   * @param {"showing" | "past"} phase
   */
  cuesThatAre(phase) {
    const latestFirst = [...this.cues.values()].reverse();
    if (this.state.ended) return latestFirst.filter((cue) => phase === "past" && this.standing(cue).phase !== "coming");
    if (!this.clock.synced || (phase === "showing" && this.state.held)) return [];
    // A question that pauses the video has not opened until it comes again, on the server's clock.
    const waits = (/** @type {Cue} */ cue) =>
      this.options.pause_for_questions && isQuestion(cue) && cue.at == null && !this.reveals.has(cue.id);
    return latestFirst.filter((cue) => this.standing(cue).phase === phase && !waits(cue));
  }

  /**
   * What belongs on screen: open questions, oldest first so that a new one moves none, then answers, then the rest.
   * An answer stays up for a few seconds, and for as long as the show rests where it came.
   * @param {{ hurry?: boolean }} [options] In a hurry, an answer goes even though the show rests.
   */
  current({ hurry = false } = {}) {
    if (this.state.held) return [];
    const showing = this.cuesThatAre("showing");
    const open = showing.filter((cue) => isQuestion(cue) && this.isOpen(cue)).reverse();
    const lingering = [...this.#lingering]
      .flatMap(([id, { until }]) => (hurry && until <= this.clock.now() ? [] : (this.cues.get(id) ?? [])))
      .filter((cue) => !open.includes(cue) && this.standing(cue).phase !== "coming")
      .reverse();
    // The wait for the viewers furthest behind may be long, and must not keep the cards out of sight.
    const waiting = lingering.filter((cue) => this.options.max_lag && !this.reveals.has(cue.id));
    const answered = lingering.filter((cue) => !waiting.includes(cue));
    return [...open, ...answered, ...showing.filter((cue) => !isQuestion(cue)), ...waiting];
  }

  refresh() {
    const nextMove = this.#playhead.advance(this.now(), this.lag > 0);
    const changes = [...this.cues.values()].map((cue) => this.standing(cue).changesIn);
    // Browsers wake long timers late, to save power. So a long wait stops short, and the rest is waited for again.
    const wait = Math.min(nextMove, this.#keepQuestionsUp(), ...changes, 60_000);
    clearTimeout(this.#timer);
    if (this.#closed.signal.aborted) return;
    this.#timer = setTimeout(() => this.refresh(), wait > 500 ? wait - 200 : Math.ceil(wait));
    this.#emit({ type: "change" });
  }

  /** @returns {number} Milliseconds until a countdown ticks or an answer goes. */
  #keepQuestionsUp() {
    const due = this.cuesThatAre("showing").filter(isQuestion);
    for (const cue of due) {
      if (!this.reveals.has(cue.id)) this.#linger(cue.id, REVEAL_WITHIN_MS + (this.options.max_lag ?? 0) * 1000);
      else if (cue.at == null && !this.#due.has(cue)) this.#linger(cue.id, READ_REVEAL_MS); // The show came back to it.
    }
    this.#due = new Set(due);
    let wait = Infinity;
    for (const [id, { until, position }] of this.#lingering) {
      const left = until - this.clock.now();
      const rests = this.condition === "paused" && Math.abs(this.position - position) < SAME_PLACE_SECONDS;
      if (left > 0) wait = Math.min(wait, this.reveals.has(id) ? left : COUNTDOWN_STEP_MS);
      else if (!rests || !this.reveals.has(id)) this.#lingering.delete(id);
    }
    return wait;
  }

  /**
   * @param {string} id
   * @param {number} milliseconds
   */
  #linger(id, milliseconds) {
    this.#lingering.set(id, { until: this.clock.now() + milliseconds, position: this.position });
  }

  /** @param {Message} message */
  #receive(message) {
    this.#apply(message);
    this.#emit(message);
    this.refresh();
  }

  /** @param {Message} message */
  #emit(message) {
    for (const listener of this.#listeners.get(message.type) ?? []) listener(message);
  }

  /** @param {Message} message */
  #apply(message) {
    const { type, ...rest } = message;
    const fields = /** @type {any} */ (rest);
    const reveal = this.reveals.get(message.cue);
    if (type === "welcome") this.#welcome(message);
    else if (type === "timeline") this.#move(fields);
    else if (type === "state") this.state = fields;
    else if (type === "status") this.status = fields;
    else if (type === "lag") this.#setLag(message.seconds);
    else if (type === "leaderboard") this.#rank(message.top, message);
    else if (type === "cue") this.cues.set(message.cue.id, this.#unlessSame(message.cue));
    else if (type === "pending") this.#lingering.delete(message.cue);
    else if (type === "retract") [this.cues, this.reveals, this.#lingering].forEach((map) => map.delete(message.cue));
    else if (type === "counts" && reveal) this.reveals.set(message.cue, { ...reveal, ...fields });
    else if (type === "void" && reveal) this.reveals.set(message.cue, { ...reveal, void: true, points: 0 });
    else if (type === "reveal") {
      this.reveals.set(message.cue, fields);
      if (this.#lingering.has(message.cue) || this.options.max_lag) this.#linger(message.cue, READ_REVEAL_MS);
    }
  }

  /** @param {Timeline} timeline */
  #move(timeline) {
    this.#playhead.add(timeline);
    this.#playhead.advance(this.now(), this.lag > 0);
    // A video that paused for a question plays on when the answer has been read.
    if (this.options.pause_for_questions && timeline.rate > 0) this.#lingering.clear();
  }

  /**
   * Raising the lag neither reopens nor lengthens a question that has begun for anyone.
   * @param {number} lag
   */
  #setLag(lag) {
    for (const cue of this.cues.values()) {
      if (!isQuestion(cue) || standing(cue, this.#playhead.newest, this.clock.now()).phase === "coming") continue;
      this.#formerLags.set(cue.id, Math.min(this.lag, this.#formerLags.get(cue.id) ?? Infinity));
    }
    this.lag = lag;
  }

  /**
   * @param {Leader[]} top
   * @param {Message} message
   */
  #rank(top, { leaders, players }) {
    this.leaderboard = top.map((leader, index) => ({ ...leader, viewer: leaders?.[index] }));
    this.players = players ?? 0;
  }

  /** @param {Message} welcome */
  #welcome(welcome) {
    this.welcomed = true;
    this.title = welcome.title ?? "";
    this.options = welcome.options;
    this.state = welcome.state;
    this.lag = welcome.lag ?? 0;
    const earlier = (welcome.timelines ?? []).map((/** @type {Timeline} */ one) => ({ ...one, host: welcome.timeline.host }));
    this.#playhead = new Playhead([...earlier, welcome.timeline]);
    this.#playhead.advance(welcome.ts - this.lag * 1000, this.lag > 0);
    this.status = welcome.status ?? this.status;
    this.#rank(welcome.leaderboard ?? [], welcome);
    this.cues = new Map(welcome.cues.map((/** @type {Cue} */ cue) => [cue.id, this.#unlessSame(cue)]));
    this.reveals = new Map(welcome.reveals.map((/** @type {Reveal} */ reveal) => [reveal.cue, reveal]));
    // After a reload, an answer that was given still waits for its reveal.
    for (const id of Object.keys(welcome.answers)) {
      if (!this.reveals.has(id)) this.#linger(id, REVEAL_WITHIN_MS + (this.options.max_lag ?? 0) * 1000);
    }
  }

  /** @param {Cue} cue */
  #unlessSame(cue) {
    const held = this.cues.get(cue.id);
    return held && JSON.stringify(held) === JSON.stringify(cue) ? held : cue;
  }
}
