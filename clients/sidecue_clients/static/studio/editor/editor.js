// The selection, and what the operator can do to cues. Views draw this, and keys and buttons call it.

/** @import { Body, Draft, Item, Step, Verdict } from "./draft.js" */
/** @import { Playback } from "./playback.js" */

import { byId, setText } from "../../lib/dom.js";
import { certaintyOf, timingWarnings } from "./checks.js";
import { millis } from "./draft.js";
import { asks, kindOf, quoted, VERDICTS } from "./words.js";

const NEW_CUE_SECONDS = 15;
const SHORTEST_SECONDS = 0.5;
const TOAST_MS = 5000;

/** Fires `change` when the cues, their order or the selection changes, and `fault` when that is set. */
export class Editor extends EventTarget {
  /** @type {Item[]} The cues that the filter lets through, in the chosen order. */
  listed = [];
  /** @type {Map<string, string>} */
  warnings = new Map();
  #fault = "";
  /** @type {Item | undefined} A new cue, which joins the draft once it is complete. */
  #unborn;
  #key = "";
  #toastTimer = 0;

  /**
   * @param {Draft} draft
   * @param {Playback} playback
   */
  constructor(draft, playback) {
    super();
    this.draft = draft;
    this.playback = playback;
    draft.addEventListener("change", () => this.refresh());
    draft.addEventListener("notice", (event) => this.say(/** @type {CustomEvent} */ (event).detail));
    for (const id of ["filter", "order"]) byId(id).addEventListener("change", () => this.#relist());
  }

  /** Why the form cannot be saved, if it cannot. */
  get fault() {
    return this.#fault;
  }

  set fault(fault) {
    this.#fault = fault;
    this.dispatchEvent(new Event("fault"));
  }

  get current() {
    return this.draft.item(this.#key) ?? this.#unborn;
  }

  refresh() {
    this.warnings = timingWarnings(this.draft.items, this.playback.videoLength);
    this.#list();
    if (!this.current && this.listed.length) this.#selectFirst();
    else this.#announce();
  }

  /**
   * @param {string} key
   * @param {boolean} [seek] Whether to bring the video to the words behind the cue.
   */
  select(key, seek = true) {
    if (key !== this.#key) this.#leave(key);
    if (seek && this.current) this.playback.seek(this.spokenAt(this.current));
    this.#list();
    this.#announce();
  }

  /** @param {number} by Places down the list. */
  step(by) {
    const index = this.listed.findIndex(({ key }) => key === this.#key);
    const next = this.listed[Math.min(Math.max(index + by, 0), this.listed.length - 1)];
    if (next) this.select(next.key);
  }

  /**
   * When the words behind a cue are spoken.
   * @param {Item} item
   * @returns {number}
   */
  spokenAt({ body: { evidence }, start }) {
    return Number.isFinite(evidence?.start) ? evidence.start + this.draft.shift : start;
  }

  hear() {
    if (!this.current) return;
    this.playback.seek(this.spokenAt(this.current));
    this.playback.play();
  }

  /**
   * Give a verdict, and go on to the next cue that has none.
   * @param {Verdict} verdict
   */
  judge(verdict) {
    const item = this.current;
    if (!item) return;
    if (this.fault && verdict === "accepted") return this.say(this.fault);
    const index = this.listed.indexOf(item);
    const next = [...this.listed.slice(index + 1), ...this.listed.slice(0, Math.max(index, 0))].find((one) => one.verdict === "open");
    const isUnborn = item === this.#unborn;
    [this.fault, this.#unborn] = ["", undefined];
    if (!isUnborn && item.verdict !== verdict) this.#put(`${VERDICTS[verdict]} ${quoted(item.body)}`, { ...item, verdict });
    if (verdict === "open") return;
    if (next) this.select(next.key);
    else this.refresh();
    if (!this.draft.items.some((one) => one.verdict === "open")) this.say("Every cue is reviewed. Publish when you are ready.");
  }

  /**
   * Whoever rewords a cue has read it, so that accepts it.
   * @param {Body} body
   * @param {string} [field]
   */
  reword(body, field) {
    const item = this.current;
    if (!item) return;
    const label = item === this.#unborn ? `Added a ${kindOf(body).toLowerCase()}` : `Reworded ${quoted(item.body)}`;
    this.#unborn = undefined;
    this.#put(label, { ...item, body, verdict: item.verdict === "rejected" ? "rejected" : "accepted" }, field && `${field} ${item.key}`);
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {string} [run]
   */
  retime(start, end, run) {
    const item = this.current;
    if (!item) return;
    const times = { start: millis(start), end: millis(Math.max(end, start + SHORTEST_SECONDS)) };
    if (item !== this.#unborn) return this.#put(`Retimed ${quoted(item.body)}`, { ...item, ...times }, run && `${run} ${item.key}`);
    this.#unborn = { ...item, ...times };
    this.#announce();
  }

  /** @param {(start: number) => number} to */
  move(to) {
    if (!this.current) return;
    const start = Math.max(to(this.current.start), 0);
    this.retime(start, start + this.current.end - this.current.start, "move");
  }

  /** @param {number} by */
  stretch(by) {
    if (this.current) this.retime(this.current.start, this.current.end + by, "stretch");
  }

  /** @param {string} kind */
  compose(kind) {
    const [id] = crypto.getRandomValues(new BigUint64Array(1));
    const [key, start] = [`cue:own-${id.toString(36)}`, Math.round(this.playback.position * 10) / 10];
    const blank = asks({ kind }) ? { question: "", options: ["", "", ""] } : kind === "card" ? { title: "", text: "" } : {};
    this.#leave(key);
    this.#unborn = { key, start, end: start + NEW_CUE_SECONDS, body: { v: 1, kind, ...blank }, verdict: "open", made: null };
    this.#announce();
  }

  undo() {
    this.#show("Undone", this.draft.undo());
  }

  redo() {
    this.#show("Redone", this.draft.redo());
  }

  /** @param {string} text */
  say(text) {
    setText(byId("toast"), text);
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => setText(byId("toast"), ""), TOAST_MS);
  }

  /**
   * @param {string} what
   * @param {Step | undefined} step
   */
  #show(what, step) {
    if (!step) return;
    const key = [...step.edits.keys()].find((one) => this.draft.item(one));
    if (key) this.select(key, key !== this.#key);
    this.say(`${what}: ${step.label}`);
  }

  /**
   * @param {string} label
   * @param {Item} item
   * @param {string} [run]
   */
  #put(label, item, run) {
    this.draft.change(label, [[item.key, this.draft.editOf(item)]], run);
  }

  /** @param {string} key The cue to go to. */
  #leave(key) {
    if (this.fault) this.say(`The last change was not saved. ${this.fault}`);
    [this.#key, this.#unborn, this.fault] = [key, undefined, ""];
  }

  #relist() {
    this.#leave("");
    this.refresh();
  }

  #selectFirst() {
    this.select((this.listed.find(({ verdict }) => verdict === "open") ?? this.listed[0]).key);
  }

  /** The selected cue stays listed until the operator moves on, even if it no longer passes the filter. */
  #list() {
    const filter = byId("filter", HTMLSelectElement).value;
    const passes = (/** @type {Item} */ { key, verdict, body }) =>
      filter === "all" || filter === verdict || (filter === "questions" && asks(body)) || (filter === "flagged" && this.warnings.has(key));
    this.listed = this.draft.items.filter((item) => item.key === this.#key || passes(item));
    if (byId("order", HTMLSelectElement).value === "doubt") this.listed.sort((a, b) => certaintyOf(a.body) - certaintyOf(b.body));
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
