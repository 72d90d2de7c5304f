// The show's draft. A change shows at once, is saved a moment later, and can be undone.
// Requests go one at a time, so an entry's stamp is always the newest that this tab has been told of.

import { ApiError } from "../../lib/api.js";
import { call } from "../request.js";

const SAVE_MS = 250;
const POLL_MS = 2000;
const BUSY_POLL_MS = 400;
const MAX_UNDO = 500;
const REFUSALS = ["bad_request", "too_large"];

/** @typedef {"open" | "accepted" | "rejected"} Verdict */
/** @typedef {Record<string, any>} Body */
/** @typedef {{ start: number, end: number, body: Body }} Timed */
/** @typedef {{ key: string, stamp: number, spare: boolean, made: Timed | null, edit: any }} Entry */
/** @typedef {{ was: string, to: string | null, name: string | null, keep: boolean }} Correction */
/** @typedef {{ state: "idle" | "queued" | "running" | "failed", share: number, note: string }} Job */
/** @typedef {Timed & { key: string, verdict: Verdict, made: Timed | null }} Item A cue, timed as in the video. */
/** @typedef {Map<string, unknown>} Edits */
/** @typedef {{ label: string, run?: string, edits: Edits }} Step */

/** Fires `change` when entries change, `status` when saving or the job does, and `notice` with words for the operator. */
export class Draft extends EventTarget {
  /** @type {Job} */
  job = { state: "idle", share: 0, note: "" };
  analysed = -1;
  /** @type {number | undefined} */
  revision;
  /** Why the server cannot be used just now. */
  trouble = "";
  /** @type {Item[]} In order of time. */
  items = [];

  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {Edits} For each entry with an unsaved change, the edit that the server has. */
  #unsaved = new Map();
  /** @type {Map<string, { entry: Entry, shift: number, item: Item }>} */
  #derived = new Map();
  /** @type {Step[]} */
  #past = [];
  /** @type {Step[]} */
  #future = [];
  #requests = Promise.resolve();
  #timer = 0;
  #prefersOurs;

  /**
   * @param {string} path
   * @param {(ours: Entry[], theirs: Entry[], shift: number) => Promise<boolean>} prefersOurs Asked when another tab was first.
   */
  constructor(path, prefersOurs) {
    super();
    this.path = path;
    this.#prefersOurs = prefersOurs;
  }

  /** @returns {number} */
  get shift() {
    return this.#entries.get("shift")?.edit ?? 0;
  }

  get saved() {
    return this.#unsaved.size === 0;
  }

  get busy() {
    return this.job.state === "queued" || this.job.state === "running";
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** @param {string} key */
  item(key) {
    return this.#derived.get(key)?.item;
  }

  /** @returns {Map<string, Correction>} By the id of the entity that was wrong. */
  corrections() {
    const found = [...this.#entries.values()].filter(({ key, edit }) => edit && key.startsWith("name:"));
    return new Map(found.map(({ key, edit }) => [key.slice("name:".length), edit]));
  }

  /**
   * The edit that stores a cue.
   * @param {Timed & { verdict: Verdict }} item
   */
  editOf({ start, end, body, verdict }) {
    return { start: millis(start - this.shift), end: millis(end - this.shift), body, verdict };
  }

  /**
   * @param {string} label Such as "Rejected “Kenya”".
   * @param {Iterable<[string, unknown]>} edits
   * @param {string} [run] Changes in a row with the same `run`, such as keystrokes, are undone as one.
   */
  change(label, edits, run) {
    const before = this.#apply(new Map(edits));
    if (!run || this.#future.length || this.#past.at(-1)?.run !== run) this.#past.push({ label, run, edits: before });
    this.#past.splice(0, this.#past.length - MAX_UNDO);
    this.#future = [];
    this.#changed();
  }

  undo() {
    return this.#travel(this.#past, this.#future);
  }

  redo() {
    return this.#travel(this.#future, this.#past);
  }

  /** Save what is unsaved, and fetch what has changed elsewhere. It goes on doing so by itself. */
  sync() {
    this.#requests = this.#requests.then(async () => {
      clearTimeout(this.#timer);
      try {
        while (!this.saved) await this.#save();
        await this.#fetch();
        this.trouble = "";
      } catch (error) {
        if (error instanceof ApiError) this.trouble = error.message;
        else reportError(error);
      }
      this.#schedule(this.trouble ? POLL_MS : !this.saved ? SAVE_MS : this.busy ? BUSY_POLL_MS : POLL_MS);
      this.dispatchEvent(new Event("status"));
    });
    return this.#requests;
  }

  /** @param {number} delay */
  #schedule(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.sync(), delay);
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   */
  #travel(from, to) {
    const step = from.pop();
    if (!step) return undefined;
    to.push({ label: step.label, edits: this.#apply(step.edits) });
    this.#changed();
    return step;
  }

  /**
   * @param {Edits} edits
   * @returns {Edits} Those that take it back.
   */
  #apply(edits) {
    /** @type {Edits} */
    const before = new Map();
    for (const [key, edit] of edits) {
      before.set(key, this.#entry(key).edit);
      if (!this.#unsaved.has(key)) this.#unsaved.set(key, before.get(key));
      this.#update(key, { edit });
    }
    this.#schedule(SAVE_MS);
    return before;
  }

  async #save() {
    const sent = [...this.#unsaved.keys()].map((key) => this.#entry(key));
    let reply;
    try {
      reply = await call("POST", `${this.path}/draft`, sent.map(({ key, stamp, edit }) => ({ key, stamp, edit })));
    } catch (error) {
      if (!(error instanceof ApiError && REFUSALS.includes(error.code))) throw error;
      for (const { key } of sent) this.#overrule(key, { edit: this.#unsaved.get(key) });
      this.#changed();
      return this.#notify(`Not saved, and so taken back: ${error.message}`);
    }
    if (reply.conflicts.length) return this.#settle(reply.conflicts);
    for (const { key, edit } of sent) {
      this.#entry(key).stamp = reply.stamps[key];
      if (this.#entry(key).edit === edit) this.#unsaved.delete(key);
      else this.#unsaved.set(key, edit);
    }
  }

  /** @param {Entry[]} theirs */
  async #settle(theirs) {
    const keepsOurs = await this.#prefersOurs(theirs.map(({ key }) => this.#entry(key)), theirs, this.shift);
    for (const entry of theirs) {
      if (keepsOurs) {
        this.#entry(entry.key).stamp = entry.stamp;
        this.#unsaved.set(entry.key, entry.edit);
      } else {
        this.#overrule(entry.key, entry);
      }
    }
    this.#changed();
  }

  async #fetch() {
    const isFirst = this.revision === undefined;
    const reply = await call("GET", `${this.path}/draft${isFirst ? "" : `?since=${this.revision}`}`);
    let [changed, foreign] = [isFirst, false];
    for (const entry of /** @type {Entry[]} */ (reply.entries)) {
      const held = this.#entry(entry.key);
      // An unsaved change keeps its old stamp, so that saving it meets the conflict.
      if (entry.stamp !== held.stamp && !this.#unsaved.has(entry.key)) {
        this.#overrule(entry.key, entry);
        changed = foreign = true;
      } else if (entry.spare !== held.spare || JSON.stringify(entry.made) !== JSON.stringify(held.made)) {
        this.#update(entry.key, { made: entry.made, spare: entry.spare });
        changed = true;
      }
    }
    Object.assign(this, { job: reply.job, analysed: reply.analysed, revision: reply.revision });
    if (changed) this.#changed();
    if (foreign && !isFirst) this.#notify("Updated with changes made elsewhere.");
  }

  /**
   * Take the server's word for an entry. Undoing past that would overwrite what this tab never made.
   * @param {string} key
   * @param {Partial<Entry>} fields
   */
  #overrule(key, fields) {
    this.#update(key, fields);
    this.#unsaved.delete(key);
    this.#past = this.#past.filter((step) => !step.edits.has(key));
    this.#future = this.#future.filter((step) => !step.edits.has(key));
  }

  /** @param {string} key */
  #entry(key) {
    return this.#entries.get(key) ?? { key, stamp: 0, spare: false, made: null, edit: null };
  }

  /**
   * @param {string} key
   * @param {Partial<Entry>} fields
   */
  #update(key, fields) {
    this.#entries.set(key, { ...this.#entry(key), ...fields });
  }

  /** An item stays the same object until its cue changes, so views can skip it. */
  #changed() {
    const [before, shift] = [this.#derived, this.shift];
    this.#derived = new Map();
    for (const [key, entry] of this.#entries) {
      const cue = key.startsWith("cue:") && (entry.edit ?? (entry.spare ? null : entry.made));
      if (!cue) continue;
      const known = before.get(key);
      if (known?.entry === entry && known.shift === shift) {
        this.#derived.set(key, known);
      } else {
        const [start, end] = [millis(cue.start + shift), millis(cue.end + shift)];
        const item = { key, start, end, body: cue.body, verdict: cue.verdict ?? "open", made: entry.made };
        this.#derived.set(key, { entry, shift, item });
      }
    }
    this.items = [...this.#derived.values()].map(({ item }) => item).sort((a, b) => a.start - b.start);
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("status"));
  }

  /** @param {string} detail */
  #notify(detail) {
    this.dispatchEvent(new CustomEvent("notice", { detail }));
  }
}

/** @param {number} seconds */
export const millis = (seconds) => Math.round(seconds * 1000) / 1000;
