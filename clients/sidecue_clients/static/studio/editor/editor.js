// The selection, and what the operator can do to cues. Views draw this, and keys and buttons call it.

/** @import { Body, Draft, Item, Step, Verdict } from "./draft.js" */
/** @import { Playback } from "./playback.js" */

import { byId, setText } from "../../lib/dom.js";
import { _ } from "../strings.js";
import { certaintyOf, faultOf, timingWarnings } from "./checks.js";
import { millis, randomId } from "./draft.js";
import { asks, quoted, VERDICTS } from "./words.js";

const NEW_CUE_SECONDS = 15;
const SHORTEST_SECONDS = 0.5;
const TOAST_MS = 5000;

/** Fires `change` when the cues, their order or the selection changes. */
export class Editor extends EventTarget {
  /** @type {Item[]} The cues that the filter lets through, in the chosen order. */
  listed = [];
  /** @type {Map<string, string>} */
  warnings = new Map();
  /** @type {(body: Body) => boolean} */
  isStray = () => false;
  /** @type {Item | undefined} A new cue, which joins the draft with the first thing typed into it. */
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

  /** What keeps the selected cue from airing, if anything. */
  get fault() {
    return !this.current ? "" : faultOf(this.current.body) || (this.current.unplaced ? _("Give it a start time.") : "");
  }

  get current() {
    return this.draft.item(this.#key) ?? this.#unborn;
  }

  refresh() {
    this.warnings = timingWarnings(this.draft.items, this.playback.videoLength);
    for (const item of this.draft.items) {
      const { key, body, verdict, made } = item;
      if (body.guess && body.evidence && verdict !== "rejected" && item.end > (body.evidence.end ?? Infinity) + this.draft.shift) {
        this.warnings.set(key, _("It is meant as a guess, but is still open when the programme has given the answer."));
      }
      if (!made && verdict !== "rejected" && this.isStray(body)) this.warnings.set(key, _("Its sentence is not in the present subtitles."));
    }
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
    this.#unborn = undefined;
    if (!isUnborn && (item.verdict !== verdict || item.was)) this.#put(`${VERDICTS[verdict]} ${quoted(item.body)}`, { ...item, verdict, was: undefined });
    if (verdict === "open") return;
    if (next) this.select(next.key);
    else this.refresh();
    if (!this.draft.items.some((one) => one.verdict === "open" || one.verdict === "unfinished")) this.say(_("Every cue is reviewed. Publish when you are ready."));
  }

  /**
   * Whoever rewords a cue has read it, so that accepts it.
   * @param {Body} body
   * @param {string} [field]
   */
  reword(body, field) {
    const item = this.current;
    if (!item) return;
    const label = item === this.#unborn ? _("Added a cue") : _("Reworded {cue}", { cue: quoted(item.body) });
    this.#unborn = undefined;
    this.#put(label, { ...item, body, verdict: item.verdict === "rejected" ? "rejected" : "accepted", was: item.was && "accepted" }, field && `${field} ${item.key}`);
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
    if (item !== this.#unborn) return this.#put(_("Retimed {cue}", { cue: quoted(item.body) }), { ...item, ...times, unplaced: run === "stretch" && item.unplaced, was: item.was === "untouched" ? "open" : item.was }, run && `${run} ${item.key}`);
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
    const [key, start] = [`cue:own-${randomId()}`, Math.round(this.playback.position * 10) / 10];
    const blank = kind === "estimate" ? { question: "", step: 1 } : asks({ kind }) ? { question: "", options: ["", "", ""] } : kind === "card" ? { title: "", text: "" } : {};
    this.#leave(key);
    this.#unborn = { key, start, end: start + NEW_CUE_SECONDS, body: { v: 1, kind, ...blank }, verdict: "unfinished", made: null };
    this.#announce();
  }

  undo() {
    this.#show(_("Undone"), this.draft.undo());
  }

  redo() {
    this.#show(_("Redone"), this.draft.redo());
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
    [this.#key, this.#unborn] = [key, undefined];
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
    if (byId("order", HTMLSelectElement).value === "certainty") this.listed.sort((a, b) => certaintyOf(a.body) - certaintyOf(b.body));
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
