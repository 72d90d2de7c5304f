// Changes that the server does not have yet, kept in the browser so that they outlast a reload, a closed tab or a crash.
// Each tab writes a stash of its own, and a tab that opens later takes over those that it finds.

/** @typedef {{ key: string, stamp: number, edit: unknown, sent?: string }} Unsaved */

import { storageName } from "../../lib/address.js";
import { slot } from "../../lib/storage.js";

export class Stash {
  #own;
  /** @type {string[]} */
  #others = [];

  /**
   * @param {string} show
   * @param {string} tab
   */
  constructor(show, tab) {
    const prefix = storageName("unsaved", `${show}:`);
    this.#own = slot("localStorage", prefix + tab);
    try {
      this.#others = Object.keys(localStorage).filter((key) => key.includes(prefix)).map((key) => key.slice(key.indexOf(prefix)));
    } catch {
      // The browser refuses storage.
    }
  }

  get hasOthers() {
    return this.#others.length > 0;
  }

  /** @param {Unsaved[]} changes */
  write(changes) {
    this.#own.write(changes.length ? changes : undefined);
  }

  /**
   * One at a time, since two may disagree about a cue.
   * @returns {Unsaved[]}
   */
  takeOther() {
    const other = slot("localStorage", this.#others.shift() ?? "");
    const changes = /** @type {Unsaved[]} */ (other.read() ?? []);
    other.write(undefined);
    this.write(changes);
    return changes;
  }
}
