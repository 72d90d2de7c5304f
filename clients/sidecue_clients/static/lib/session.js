// A client's copy of a session. It says "change" after every message, and at the instant a cue starts or ends.

/** @import { Cue, Leader, Message, Options, Reveal, State, Status, Timeline } from "./types.js" */

import { ServerClock } from "./clock.js";
import { Connection } from "./connection.js";
import { isQuestion, positionAt, standing, STOPPED } from "./timeline.js";

const COUNTDOWN_STEP_MS = 250;
const REVEAL_WITHIN_MS = 5000;
const SLIP_SECONDS = 0.5;
const HOLD_SLIP_MS = 2000;
export const READ_REVEAL_MS = 7000;

export class Session {
  clock = new ServerClock();
  timeline = STOPPED;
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
  /** @type {Map<string, Cue>} A cue stays the same object until its content changes. */
  cues = new Map();
  /** @type {Map<string, Reveal>} */
  reveals = new Map();

  /** @type {Map<string, number>} Until when a question stays up after its end, for its reveal. */
  #lingering = new Map();
  /** @type {Map<string, ((message: Message) => void)[]>} */
  #listeners = new Map();
  #closed = new AbortController();
  #timer = 0;
  /** The position before a report set it back a little, as a stall does. Cues keep to it a while, and do not blink. */
  #slip = { position: 0, until: 0 };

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
    window.addEventListener("online", check, { signal });
    window.addEventListener("pageshow", check, { signal });
    document.addEventListener("visibilitychange", check, { signal });
    this.connection.open();
  }

  /**
   * @param {string} type A message's type, "drop" or "change". The session has been updated by then.
   * @param {(message: Message) => void} listener
   */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  close() {
    this.#closed.abort();
    this.#listeners.clear();
    this.connection.close();
    clearTimeout(this.#timer);
  }

  get position() {
    return positionAt(this.timeline, this.clock.now());
  }

  /** @returns {"connecting" | "offline" | "stopped" | "ended" | "held" | "no_host" | "paused" | "live"} */
  get condition() {
    if (this.state.ended) return "ended";
    if (this.connection.state !== "online") return this.connection.state;
    if (this.state.held) return "held";
    if (!this.timeline.host) return "no_host";
    return this.timeline.rate > 0 || this.state.asking ? "live" : "paused";
  }

  /** @param {Cue} cue */
  standing(cue) {
    const now = this.clock.now();
    return standing(cue, { ...this.timeline, position: this.#steadyPosition(now), at: now }, now);
  }

  /** @param {Cue} cue */
  isOpen(cue) {
    return !this.reveals.has(cue.id) && this.standing(cue).phase === "showing";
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
    const waits = (/** @type {Cue} */ cue) => this.options.pause_for_questions && isQuestion(cue) && cue.at == null;
    return latestFirst.filter((cue) => this.standing(cue).phase === phase && !waits(cue));
  }

  /** What belongs on screen: open questions, then those that wait for or show their reveal, then the rest. */
  current() {
    const lingering = [...this.#lingering.keys()].flatMap((id) => this.cues.get(id) ?? []).reverse();
    const past =
      this.state.held || this.state.ended ? [] : lingering.filter((cue) => this.standing(cue).phase === "past");
    const order = (/** @type {Cue} */ cue) => (!isQuestion(cue) ? 2 : this.isOpen(cue) ? 0 : 1);
    return [...this.cuesThatAre("showing"), ...past].sort((one, other) => order(one) - order(other));
  }

  refresh() {
    const now = this.clock.now();
    const waits = [...this.cues.values()].map((cue) => this.standing(cue).changesIn);
    if (this.#slip.until > now) waits.push(this.#slip.until - now);
    for (const cue of this.cuesThatAre("showing")) {
      if (!isQuestion(cue) || this.reveals.has(cue.id)) continue;
      this.#lingering.set(cue.id, now + REVEAL_WITHIN_MS);
      waits.push(COUNTDOWN_STEP_MS);
    }
    for (const [id, until] of this.#lingering) {
      if (until > now) waits.push(until - now);
      else this.#lingering.delete(id);
    }
    // Browsers wake long timers late, to save power. So a long wait stops short, and the rest is waited for again.
    const wait = Math.min(...waits, 60_000);
    clearTimeout(this.#timer);
    if (this.#closed.signal.aborted) return;
    this.#timer = setTimeout(() => this.refresh(), wait > 500 ? wait - 200 : Math.ceil(wait));
    this.#emit({ type: "change" });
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
    if (type === "welcome") this.#welcome(message);
    else if (type === "timeline") this.#move(fields);
    else if (type === "state") this.state = fields;
    else if (type === "status") this.status = fields;
    else if (type === "leaderboard") this.leaderboard = message.top;
    else if (type === "cue") this.cues.set(message.cue.id, this.#unlessSame(message.cue));
    else if (type === "retract") {
      this.cues.delete(message.cue);
      this.reveals.delete(message.cue);
    } else if (type === "reveal") {
      this.reveals.set(message.cue, fields);
      if (this.#lingering.has(message.cue)) this.#lingering.set(message.cue, this.clock.now() + READ_REVEAL_MS);
    } else if (type === "void") {
      const reveal = this.reveals.get(message.cue);
      if (reveal) this.reveals.set(message.cue, { ...reveal, void: true, points: 0 });
    }
  }

  /** @param {number} now */
  #steadyPosition(now) {
    return Math.max(positionAt(this.timeline, now), now < this.#slip.until ? this.#slip.position : -Infinity);
  }

  /** @param {Timeline} timeline */
  #move(timeline) {
    const now = this.clock.now();
    const position = this.#steadyPosition(now);
    const back = position - positionAt(timeline, now);
    this.#slip = { position, until: back > 0 && back < SLIP_SECONDS ? now + HOLD_SLIP_MS : 0 };
    this.timeline = timeline;
  }

  /** @param {Message} welcome */
  #welcome(welcome) {
    this.welcomed = true;
    this.title = welcome.title ?? "";
    this.options = welcome.options;
    this.state = welcome.state;
    this.timeline = welcome.timeline;
    this.#slip.until = 0;
    this.status = welcome.status ?? this.status;
    this.leaderboard = welcome.leaderboard ?? [];
    this.cues = new Map(welcome.cues.map((/** @type {Cue} */ cue) => [cue.id, this.#unlessSame(cue)]));
    this.reveals = new Map(welcome.reveals.map((/** @type {Reveal} */ reveal) => [reveal.cue, reveal]));
  }

  /** @param {Cue} cue */
  #unlessSame(cue) {
    const held = this.cues.get(cue.id);
    return held && JSON.stringify(held) === JSON.stringify(cue) ? held : cue;
  }
}
