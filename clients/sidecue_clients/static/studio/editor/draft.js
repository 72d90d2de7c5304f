// The show's draft. A change shows at once, is kept in the browser until the server has it, and can be undone.
// Nothing here drops a change: it is saved, or waits, or the operator is asked.
// Requests go one at a time, so an entry's stamp is always the newest that this tab has been told of.

import { ApiError } from "../../lib/api.js";
import { call, explain } from "../request.js";
import { _ } from "../strings.js";
import { faultOf } from "./checks.js";
import { Stash } from "./stash.js";

const SAVE_MS = 250;
const POLL_MS = 2000;
const BUSY_POLL_MS = 400;
const MAX_UNDO = 500;
const REFUSALS = ["bad_request", "too_large"];

/** @typedef {"open" | "accepted" | "rejected" | "unfinished"} Verdict */
/** @typedef {Record<string, any>} Body */
/** @typedef {{ start: number, end: number, body: Body }} Timed */
/** @typedef {{ key: string, stamp: number, spare: boolean, made: Timed | null, edit: any }} Entry */
/** @typedef {{ was: string, to: string | null, name: string | null, keep: boolean }} Correction */
/** @typedef {{ state: "idle" | "queued" | "running" | "failed", share: number, note: string }} Job */
/** @typedef {Timed & { verdict: Verdict, was?: Verdict | "untouched", imported?: string, unplaced?: boolean }} Edit As `Edit` in records.py. */
/** @typedef {Edit & { key: string, made: Timed | null }} Item A cue, timed as in the video. */
/** @typedef {Map<string, unknown>} Edits */
/** @typedef {{ label: string, run?: string, edits: Edits }} Step */

/** Fires `change` when entries change, `status` when saving or the job does, and `notice` with words for the operator. */
export class Draft extends EventTarget {
  /** @type {Job} */
  job = { state: "idle", share: 0, note: "" };
  analysed = -1;
  /** @type {number | undefined} */
  revision;
  /** @type {ApiError | undefined} Why changes cannot be saved just now. */
  trouble;
  /** @type {Item[]} In order of time. */
  items = [];
  /** Whether a field holds text that becomes a change only when it is left, as half a time means nothing. */
  isTyping = false;

  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {Set<string>} */
  #unsaved = new Set();
  /** @type {Map<string, string>} As JSON, each edit that was sent with no reply, and so may have been stored. */
  #unanswered = new Map();
  /** @type {Map<string, ApiError>} Unsaved changes that the server will not take until they are changed again. */
  #refused = new Map();
  /** @type {Map<string, { entry: Entry, shift: number, item: Item }>} */
  #derived = new Map();
  /** @type {Step[]} */
  #past = [];
  /** @type {Step[]} */
  #future = [];
  #requests = Promise.resolve();
  #timer = 0;
  #isAsking = false;
  #tab = randomId();
  #stash;
  #prefersOurs;

  /**
   * @param {string} path
   * @param {(ours: Entry[], theirs: Entry[], shift: number) => Promise<boolean>} prefersOurs Asked when another tab was first.
   */
  constructor(path, prefersOurs) {
    super();
    this.path = path;
    this.#stash = new Stash(path, this.#tab);
    this.#prefersOurs = prefersOurs;
  }

  /** @returns {number} */
  get shift() {
    return this.#entries.get("shift")?.edit ?? 0;
  }

  get saved() {
    return this.#unsaved.size === 0 && !this.#stash.hasOthers;
  }

  /** Whether saving waits for something to be put right or decided. */
  get isStuck() {
    return !!this.trouble || this.#isAsking;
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

  /**
   * @param {string} key
   * @returns {Entry}
   */
  entry(key) {
    return this.#entries.get(key) ?? { key, stamp: 0, spare: false, made: null, edit: null };
  }

  /**
   * Whether an entry is still as it was under a stamp.
   * @param {string} key
   * @param {number} stamp
   */
  holds(key, stamp) {
    return this.entry(key).stamp === stamp && !this.#unsaved.has(key);
  }

  /** @returns {Map<string, Correction>} By the id of the entity that was wrong. */
  corrections() {
    const found = [...this.#entries.values()].filter(({ key, edit }) => edit && key.startsWith("name:"));
    return new Map(found.map(({ key, edit }) => [key.slice("name:".length), edit]));
  }

  /**
   * The edit that stores a cue. One that lacks something is unfinished, and is accepted once it is whole.
   * @param {Edit} item
   * @returns {Edit}
   */
  editOf({ start, end, body, verdict, was, imported, unplaced }) {
    if (verdict !== "rejected") verdict = unplaced || faultOf(body) ? "unfinished" : verdict === "unfinished" ? "accepted" : verdict;
    return { start: millis(start - this.shift), end: millis(end - this.shift), body, verdict, was, imported, unplaced: unplaced || undefined };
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
        if (this.revision === undefined) await this.#fetch();
        while (this.#sendable().length || this.#recover()) await this.#save(this.#sendable());
        await this.#fetch();
        [this.trouble] = this.#refused.values();
      } catch (error) {
        if (error instanceof ApiError) this.trouble = error;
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
      before.set(key, this.entry(key).edit);
      this.#unsaved.add(key);
      this.#refused.delete(key);
      this.#update(key, { edit });
    }
    this.#schedule(SAVE_MS);
    return before;
  }

  #sendable() {
    return [...this.#unsaved].filter((key) => !this.#refused.has(key));
  }

  /** Take over what an earlier tab could not save. It keeps its old stamps, so it overwrites nothing unasked. */
  #recover() {
    while (this.#stash.hasOthers && !this.#unsaved.size) {
      for (const { key, stamp, edit, sent } of this.#stash.takeOther()) {
        this.#overrule(key, { stamp, edit });
        this.#unsaved.add(key);
        if (sent) this.#unanswered.set(key, sent);
      }
      if (!this.#unsaved.size) continue;
      this.#changed();
      this.#notify(_("Changes that were not yet saved are back."));
      return true;
    }
    return false;
  }

  /**
   * @param {string[]} keys
   * @returns {Promise<void>}
   */
  async #save(keys) {
    const sent = keys.filter((key) => this.#unsaved.has(key)).map((key) => this.entry(key));
    const earlier = new Map(this.#unanswered);
    for (const { key, edit } of sent) this.#unanswered.set(key, JSON.stringify(edit));
    this.#keep();
    let reply;
    try {
      reply = await call("POST", `${this.path}/draft?tab=${this.#tab}`, sent.map(({ key, stamp, edit }) => ({ key, stamp, edit })));
    } catch (error) {
      if (!(error instanceof ApiError && REFUSALS.includes(error.code))) throw error;
      if (sent.length === 1) return this.#refuse(sent[0], error);
      // One bad change must not hold up the others.
      await this.#save(keys.slice(0, keys.length >> 1));
      return this.#save(keys.slice(keys.length >> 1));
    }
    for (const { key } of sent) this.#unanswered.delete(key);
    if (reply.conflicts.length) return this.#settle(reply.conflicts, earlier);
    for (const { key, edit } of sent) {
      this.entry(key).stamp = reply.stamps[key];
      if (this.entry(key).edit === edit) this.#unsaved.delete(key);
    }
    this.#keep();
  }

  /**
   * A cue that cannot air as it is can still be kept as unfinished.
   * @param {Entry} sent
   * @param {ApiError} error
   */
  #refuse({ key, edit }, error) {
    if (this.entry(key).edit !== edit) return;
    if (!["open", "accepted"].includes(edit?.verdict)) return void this.#refused.set(key, error);
    this.#update(key, { edit: { ...edit, verdict: "unfinished" } });
    this.#changed();
    this.#notify(_("Kept as unfinished: {cause}", { cause: explain(error) }));
  }

  /**
   * @param {Entry[]} conflicts
   * @param {Map<string, string>} unanswered An entry that holds one of these is in conflict only with this tab itself.
   */
  async #settle(conflicts, unanswered) {
    const theirs = conflicts.filter(({ key, edit }) => JSON.stringify(edit) !== unanswered.get(key));
    this.#isAsking = theirs.length > 0;
    this.dispatchEvent(new Event("status"));
    const keepsOurs = !this.#isAsking || (await this.#prefersOurs(theirs.map(({ key }) => this.entry(key)), theirs, this.shift));
    this.#isAsking = false;
    for (const entry of conflicts) {
      if (keepsOurs || !theirs.includes(entry)) this.entry(entry.key).stamp = entry.stamp;
      else this.#overrule(entry.key, entry);
    }
    this.#changed();
  }

  #keep() {
    this.#stash.write([...this.#unsaved].map((key) => ({ key, stamp: this.entry(key).stamp, edit: this.entry(key).edit, sent: this.#unanswered.get(key) })));
  }

  async #fetch() {
    const isFirst = this.revision === undefined;
    const reply = await call("GET", `${this.path}/draft${isFirst ? "" : `?since=${this.revision}`}`);
    let [changed, foreign] = [isFirst, false];
    for (const entry of /** @type {Entry[]} */ (reply.entries)) {
      const held = this.entry(entry.key);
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
    if (foreign && !isFirst) this.#notify(_("Updated with changes made elsewhere."));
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

  /**
   * @param {string} key
   * @param {Partial<Entry>} fields
   */
  #update(key, fields) {
    this.#entries.set(key, { ...this.entry(key), ...fields });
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
        const item = { verdict: "open", ...cue, key, start, end, made: entry.made };
        this.#derived.set(key, { entry, shift, item });
      }
    }
    this.items = [...this.#derived.values()].map(({ item }) => item).sort((a, b) => a.start - b.start);
    this.#keep();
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

export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
