// The viewer's own part of a session: token, name, score, answers and lag.

/** @import { Choice, Cue, Message } from "../lib/types.js" */

import { ROOT, storageName } from "../lib/address.js";
import { request } from "../lib/api.js";
import { retryDelay } from "../lib/connection.js";
import { listen } from "../lib/dom.js";
import { Session } from "../lib/session.js";
import { slot } from "../lib/storage.js";

/** @typedef {{ token?: string, session?: string, name?: string, unsent: [string, Choice][] }} Memory */
/** @typedef {{ score: number, rank: number, players: number, right: number, asked: number }} Recap */

/** A television is as late next week as today, whatever the show's code. */
const lagMemory = /** @type {ReturnType<typeof slot<number>>} */ (slot("localStorage", storageName("lag", "")));

/**
 * What this browser holds of its viewer in a session or a series.
 * @param {string} code
 */
export function viewerMemory(code) {
  return /** @type {ReturnType<typeof slot<Memory>>} */ (slot("localStorage", storageName("viewer", code)));
}

/** @param {string} code */
function earlierGame(code) {
  return /** @type {ReturnType<typeof slot<string>>} */ (slot("localStorage", storageName("earlier", code)));
}

/**
 * Playing again makes a new viewer, and leaves no way back to the old one. Erasing follows these notes instead.
 * @param {string} code
 * @param {string} earlier
 */
export function noteEarlierGame(code, earlier) {
  if (code !== earlier) earlierGame(code).write(earlier);
}

export class Viewer {
  id = "";
  name = "";
  score = 0;
  rank = 1;
  /** @type {{ series: string, title: string } | null} */
  series = null;
  /** @type {Recap | undefined} Comes when the show is over. */
  recap;
  forgotten = false;
  /** @type {Map<string, Choice>} Answers that the server has stored. */
  answers = new Map();
  /** @type {Map<string, Choice>} Answers without an ack. They outlast a drop and a reload. */
  unsent;
  /** @type {Set<string>} Questions whose answer came after they had closed. */
  late = new Set();
  /** @type {Cue[]} What went out before this phone was listening, once `recall` has fetched it. */
  #past = [];
  #lag = lagMemory.read();
  #token;
  #memory;

  /**
   * Connects, and so joins: as the viewer that this browser remembers, or else as a new one.
   * @param {string} code
   * @param {{ name?: string, series?: string }} [options] A series' episodes share one viewer.
   */
  constructor(code, { name, series } = {}) {
    this.#memory = viewerMemory(series ?? code);
    const remembered = this.#memory.read();
    this.#token = remembered?.token;
    this.unsent = new Map(remembered?.unsent);
    /** The session's code. For a series' code, it becomes the episode's. */
    this.code = remembered?.session ?? code;

    const hello = () => ({ role: "viewer", token: this.#token, name: this.#token ? undefined : name, lag: this.#lag });
    const session = (this.session = new Session(ROOT, code, hello));
    session.on("welcome", (welcome) => this.#welcome(welcome));
    session.on("renamed", ({ name }) => {
      this.name = name;
      this.#remember();
    });
    for (const type of ["score", "reveal", "recap"]) session.on(type, (message) => this.#stand(message));
    session.on("recap", (recap) => (this.recap = /** @type {Message & Recap} */ (recap)));
    session.on("ack", ({ cue }) => this.#settle(cue, this.unsent.get(cue)));
    session.on("retract", ({ cue }) => (this.#past = this.#past.filter(({ id }) => id !== cue)));
    session.on("forgotten", () => this.#erase());
    session.on("error", (error) => this.#refused(error));
    session.on("lag", ({ seconds }) => (this.#lag ??= seconds)); // It was set in another tab.
    listen(window, "storage", (event) => this.#share(/** @type {StorageEvent} */ (event)), session.signal);
  }

  /** Whether the viewer has ever said how late their television is. */
  get knowsLag() {
    return this.#lag !== undefined;
  }

  /** @param {string} cue */
  choice(cue) {
    const reveal = this.session.reveals.get(cue);
    return reveal ? reveal.choice : (this.answers.get(cue) ?? this.unsent.get(cue));
  }

  /**
   * @param {string} cue
   * @param {Choice} choice
   */
  answer(cue, choice) {
    this.unsent.set(cue, choice);
    this.#remember();
    this.#send(cue);
    if (this.session.connection.state === "offline") this.session.connection.check();
    this.session.refresh();
  }

  /** @param {string} name */
  rename(name) {
    return this.session.connection.send({ type: "rename", name });
  }

  /** @param {number} seconds How far this viewer's television is behind the session. */
  setLag(seconds) {
    this.#lag = Math.round(Math.min(Math.max(seconds, 0), this.session.options.max_lag ?? 0) * 10) / 10;
    lagMemory.write(this.#lag);
    this.session.connection.send({ type: "lag", seconds: this.#lag });
  }

  /** The cues that have begun for this viewer, oldest first. */
  seen() {
    const { session } = this;
    const cues = new Map([...this.#past.map((cue) => /** @type {const} */ ([cue.id, cue])), ...session.cues]);
    const hasBegun = (/** @type {Cue} */ cue) => session.standing(cue).phase !== "coming" || session.reveals.has(cue.id);
    return [...cues.values()].filter(hasBegun);
  }

  /** Fetch the cues that a late join or a reload has missed. A welcome brings only the latest. */
  async recall() {
    this.#past = (await (await this.call("past")).json()).cues;
    this.session.refresh();
  }

  /**
   * One of the routes that a viewer's token opens.
   * @param {string} path
   * @param {{ method?: string, json?: object }} [options]
   */
  call(path, options) {
    return request(new URL(`api/join/${encodeURIComponent(this.code)}/${path}`, ROOT), { key: this.#token, ...options });
  }

  /** Erase this viewer, from the server and from this browser. It works after the show too. */
  async forget() {
    await this.#forgetEarlierGames();
    await this.call("me", { method: "DELETE" });
    this.#erase();
    this.session.refresh();
  }

  /** Let go of a token that the server no longer knows. */
  dropToken() {
    this.#token = undefined;
    this.#memory.write(undefined);
  }

  /** Only those played under this name, since others may share the device. */
  async #forgetEarlierGames() {
    const codes = new Set([this.code]);
    for (const code of codes) {
      const earlier = earlierGame(code).read();
      if (earlier) codes.add(earlier);
      const { token, name } = viewerMemory(code).read() ?? {};
      if (code === this.code || name?.toLowerCase() !== this.name.toLowerCase()) continue;
      const url = new URL(`api/join/${encodeURIComponent(code)}/me`, ROOT);
      await request(url, { key: token, method: "DELETE" }).catch((error) => {
        if (error.code !== "unknown_session" && error.code !== "unknown_token") throw error;
      });
      viewerMemory(code).write(undefined);
    }
  }

  #erase() {
    this.forgotten = true;
    this.dropToken();
    lagMemory.write(undefined);
    this.session.connection.close();
  }

  /** @param {Message} welcome */
  #welcome(welcome) {
    if (welcome.session.toLowerCase() !== this.code.toLowerCase()) this.unsent.clear();
    this.code = welcome.session;
    this.series = welcome.series ?? null;
    if (this.series) this.#memory = viewerMemory(this.series.series);
    this.#token = welcome.token;
    this.id = welcome.viewer;
    this.name = welcome.name;
    this.#stand(welcome);
    this.answers = new Map(Object.entries(welcome.answers));
    for (const cue of this.answers.keys()) this.unsent.delete(cue);
    for (const cue of this.unsent.keys()) this.#send(cue);
    this.#remember();
  }

  /**
   * Take up the answers that are given in another tab. The server confirms a repeated answer, or says which one stands.
   * @param {StorageEvent} event
   */
  #share(event) {
    const other = this.#memory.writtenIn(event);
    if (!other || other.token !== this.#token || other.session !== this.code) return;
    for (const [cue, choice] of other.unsent.filter(([cue]) => this.choice(cue) === undefined)) {
      this.unsent.set(cue, choice);
      this.#send(cue);
    }
    this.session.refresh();
  }

  /** @param {Message} message */
  #stand({ score, rank }) {
    this.score = score;
    this.rank = rank;
  }

  /** @param {string} cue */
  #send(cue) {
    const choice = this.unsent.get(cue);
    if (choice !== undefined) this.session.connection.ask({ type: "answer", cue, choice });
  }

  /** @param {Message} error */
  #refused({ code, cue, choice }) {
    if (!this.unsent.has(cue)) return;
    const question = this.session.cues.get(cue);
    // `not_open` for a question on screen means that this phone's clock is a little ahead.
    const early = code === "not_open" && question && this.session.isOpen(question) && !this.session.state.held;
    if (code === "not_stored" || early) {
      setTimeout(() => this.#send(cue), retryDelay(0));
      return;
    }
    if (code === "closed") this.late.add(cue);
    this.#settle(cue, code === "already_answered" ? choice : undefined);
  }

  /**
   * @param {string} cue
   * @param {Choice | undefined} stored
   */
  #settle(cue, stored) {
    if (stored !== undefined) this.answers.set(cue, stored);
    this.unsent.delete(cue);
    this.#remember();
  }

  #remember() {
    this.#memory.write({ token: this.#token, session: this.code, name: this.name, unsent: [...this.unsent] });
  }
}
