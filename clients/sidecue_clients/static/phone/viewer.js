// The viewer's own part of a session: token, name, score and answers.

/** @import { Message } from "../lib/types.js" */

import { ROOT, storageName } from "../lib/address.js";
import { retryDelay } from "../lib/connection.js";
import { Session } from "../lib/session.js";
import { slot } from "../lib/storage.js";

/** @typedef {{ token?: string, unsent: [string, number][] }} Memory */

export class Viewer {
  name = "";
  score = 0;
  rank = 1;
  /** @type {Map<string, number>} Answers that the server has stored. */
  answers = new Map();
  /** @type {Map<string, number>} Answers without an ack. They outlast a drop and a reload. */
  unsent;
  /** @type {Set<string>} Questions whose answer came after they had closed. */
  late = new Set();
  #token;
  #memory;

  /** @param {string} code */
  constructor(code) {
    this.#memory = /** @type {ReturnType<typeof slot<Memory>>} */ (slot("localStorage", storageName("viewer", code)));
    const remembered = this.#memory.read();
    this.#token = remembered?.token;
    this.unsent = new Map(remembered?.unsent);

    const session = (this.session = new Session(ROOT, code, () => ({ role: "viewer", token: this.#token })));
    session.on("welcome", (welcome) => this.#welcome(welcome));
    session.on("renamed", ({ name }) => (this.name = name));
    session.on("score", (message) => this.#stand(message));
    session.on("reveal", (reveal) => this.#stand(reveal));
    session.on("ack", ({ cue }) => this.#settle(cue, this.unsent.get(cue)));
    session.on("error", (error) => this.#refused(error));
    session.on("drop", () => {
      // A code may be used again for a new show, and a token left from the old one is of no use to anyone.
      if (session.connection.reason === "unknown_token" && !session.welcomed) this.rejoin();
    });
  }

  /** @param {string} cue */
  choice(cue) {
    const reveal = this.session.reveals.get(cue);
    return reveal ? reveal.choice : (this.answers.get(cue) ?? this.unsent.get(cue));
  }

  /**
   * @param {string} cue
   * @param {number} choice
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

  /** Try again after a stop, as a new viewer only if the server has forgotten this one. */
  rejoin() {
    if (this.session.connection.reason === "unknown_token") {
      this.#token = undefined;
      this.unsent.clear();
      this.#remember();
    }
    this.session.connection.open();
    this.session.refresh();
  }

  /** @param {Message} welcome */
  #welcome(welcome) {
    this.#token = welcome.token;
    this.name = welcome.name;
    this.#stand(welcome);
    this.answers = new Map(Object.entries(welcome.answers));
    for (const cue of this.answers.keys()) this.unsent.delete(cue);
    for (const cue of this.unsent.keys()) this.#send(cue);
    this.#remember();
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
   * @param {number | undefined} stored
   */
  #settle(cue, stored) {
    if (stored !== undefined) this.answers.set(cue, stored);
    this.unsent.delete(cue);
    this.#remember();
  }

  #remember() {
    this.#memory.write({ token: this.#token, unsent: [...this.unsent] });
  }
}
