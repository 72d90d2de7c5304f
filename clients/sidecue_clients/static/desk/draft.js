// The draft: its text and sources, and keeping them saved.

/** @import { Child } from "../lib/dom.js" */
/** @import { Citation, Source } from "./types.js" */

import { byId, el, setChildren, setText } from "../lib/dom.js";
import { call, codeOf, explain, explained } from "../studio/request.js";
import { afterPause, button, link, oneAtATime, provenance } from "./parts.js";
import { forget, keep, leftBehind } from "./unsaved.js";

const PAUSE_MS = 600;
const RETRY_MS = 5000;
const MAX_CITATIONS = 200;
const MAX_TITLE = 300;
const REFUSALS = ["bad_request", "too_large"];

const headline = byId("headline", HTMLTextAreaElement);
const text = byId("text", HTMLTextAreaElement);
const newId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

/**
 * Edits as typing would, and leaves the caret there. No other way keeps the field's undo history.
 * @param {number} from
 * @param {number} to
 * @param {string} words
 */
function replaceText(from, to, words, field = text) {
  field.focus({ preventScroll: true });
  field.setSelectionRange(from, to);
  document.execCommand(words ? "insertText" : "delete", false, words);
}

export class Draft {
  id = newId();
  revision = 0;
  /** @type {Citation[]} Every source that was cited. Those whose number is out of the text wait for an undo. */
  #citations = [];
  #stored = JSON.stringify(this.#content());
  /** @type {string | undefined} What was sent with no reply, and so may or may not be stored. */
  #unanswered;
  #changed;
  #listed = "";
  #retry = 0;
  #saveSoon = afterPause(() => this.save(), PAUSE_MS);
  save = oneAtATime(() => this.#send());

  /** @param {() => void} changed Called whenever the words change. */
  constructor(changed) {
    this.#changed = changed;
    for (const field of [headline, text]) field.addEventListener("input", () => this.#edited());
    headline.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      text.focus();
    });
    byId("keep-mine").addEventListener("click", () => this.#saveCopy());
    byId("take-theirs").addEventListener("click", () => this.load(this.id, null).then(() => text.focus()));
    byId("download").addEventListener("click", () => this.#download());
    // Coming back from signing in, or from a lost connection.
    for (const event of ["focus", "online"]) addEventListener(event, () => this.#unsaved && this.save());
    addEventListener("beforeunload", (event) => {
      if (!this.#unsaved) return;
      this.save();
      event.preventDefault();
    });
  }

  get words() {
    return [headline.value, text.value].filter((part) => part.trim()).join("\n\n");
  }

  /** The sources whose numbers are in the draft. */
  get #cited() {
    const numbers = new Set([...this.words.matchAll(/\[(\d{1,7})\]/g)].map(([, number]) => Number(number)));
    return this.#citations.filter((one) => numbers.has(one.number));
  }

  get #unsaved() {
    return !!this.#unanswered || JSON.stringify(this.#content()) !== this.#stored;
  }

  /**
   * Turns to another draft, unless that would lose words.
   * @param {string | null} id Null for a new one.
   * @param {string} [key] Of unsaved words to take up.
   */
  async turnTo(id, key) {
    await this.save();
    if (this.#unsaved && !confirm("This draft could not be saved. Discard its latest words, and leave it?")) return;
    await this.load(id, key);
    (id ? text : headline).focus();
  }

  /**
   * @param {string | null} id
   * @param {string | null} [key] Of unsaved words to take up: by default any that a tab left of this draft.
   */
  async load(id, key) {
    /** @type {{ revision: number, title: string, text: string, citations: Citation[] }} */
    let found = { revision: 0, title: "", text: "", citations: [] };
    /** @type {Child[]} */
    let problem = [];
    headline.disabled = text.disabled = true;
    try {
      if (id) found = await call("GET", `desk/drafts/${encodeURIComponent(id)}`);
    } catch (error) {
      problem = explained(error);
    }
    headline.disabled = text.disabled = false;
    const left = leftBehind().find((one) => (key === undefined ? one.draft.id === id : one.key === key));
    this.#stored = JSON.stringify({ title: found.title, text: found.text, citations: found.citations });
    this.#unanswered = undefined;
    const shown = left?.draft ?? found;
    this.id = id && (found.revision || left) ? id : newId();
    this.#citations = shown.citations;
    headline.value = shown.title;
    text.value = shown.text;
    // Unsaved words keep the revision that they were written on, so a change made meanwhile is still noticed.
    this.revision = left && this.#unsaved ? shown.revision : found.revision;
    if (!left) this.#stored = JSON.stringify(this.#content());
    byId("conflict").hidden = true;
    this.#report(found.revision ? "Saved" : "", left ? [] : problem);
    this.#showCitations();
    this.#changed();
    if (left && this.#unsaved) this.#edited();
    if (left) forget(left.key);
    this.#showLeftBehind();
  }

  #showLeftBehind() {
    const offers = leftBehind().map(({ key, draft }) => {
      const name = draft.title.trim() || draft.text.trim().slice(0, 40) || "Untitled";
      return button({ class: "button", dir: "auto" }, () => this.turnTo(draft.id, key), `Open “${name}”`);
    });
    setChildren(byId("left-drafts"), ...offers);
    byId("left-behind").hidden = !offers.length;
  }

  /**
   * Puts the source's number at the caret, after the quotation if there is one.
   * @param {Source} source
   * @param {string} [quotation]
   */
  cite({ title, item = "", source = "", date = "", url = "", start = null }, quotation) {
    let cited = this.#citations.find((one) => one.item === item && one.title === title && one.start === start);
    if (!cited) {
      const used = [...text.value.matchAll(/\[(\d{1,3})\]/g)].map(([, number]) => Number(number));
      cited = { number: Math.max(this.#citations.at(-1)?.number ?? 0, ...used) + 1, title, item, source, date, url, start };
      const inUse = this.#cited;
      const spare = this.#citations.length >= MAX_CITATIONS && this.#citations.find((one) => !inUse.includes(one));
      this.#citations = [...this.#citations.filter((one) => one !== spare), cited];
    }
    const at = text.selectionEnd;
    const before = /\S/.test(text.value.charAt(at - 1)) ? " " : "";
    const after = /[\p{L}\p{N}]/u.test(text.value.charAt(at)) ? " " : "";
    replaceText(at, at, `${before}${quotation ? `${quotation} ` : ""}[${cited.number}]${after}`);
    return cited.number;
  }

  /**
   * Takes the source's numbers out of the draft, as one edit that can be undone.
   * @param {Citation} cited
   */
  #uncite(cited) {
    const marks = new RegExp(` ?\\[${cited.number}\\]`, "g");
    const field = text.value.match(marks) ? text : headline;
    const found = [...field.value.matchAll(marks)];
    const last = found[found.length - 1];
    const [from, to] = [found[0].index, last.index + last[0].length];
    replaceText(from, to, field.value.slice(from, to).replace(marks, ""), field);
    const undo = () => {
      field.focus();
      document.execCommand("undo");
    };
    setChildren(byId("removed"), `Source ${cited.number} is removed. `, button({ class: "quiet" }, undo, "Undo"));
  }

  #content() {
    // Half of an emoji is not Unicode, and could never be saved.
    const [title, body] = [headline, text].map(({ value }) => value.replace(/\p{Surrogate}/gu, "\ufffd"));
    return { title, text: body, citations: this.#citations };
  }

  #edited() {
    if (byId("conflict").hidden) setText(byId("saved"), "Saving…");
    setText(byId("removed"), "");
    this.#keep();
    this.#showCitations();
    this.#saveSoon();
    this.#changed();
  }

  /** The browser holds what the server does not, and the address leads back to it. */
  #keep() {
    keep(this.#unsaved ? { id: this.id, revision: this.revision, ...this.#content() } : null);
    const search = this.revision || this.#unsaved ? `?draft=${this.id}` : "";
    if (location.search !== search) history.replaceState(null, "", location.pathname + search);
  }

  /**
   * A save that got no reply is repeated first, which tells the revision that the next is made from.
   * @returns {Promise<void>}
   */
  async #send() {
    clearTimeout(this.#retry);
    if (!byId("conflict").hidden) return;
    if (!this.#unsaved) return this.#report(this.revision ? "Saved" : "");
    const id = this.id;
    const repeated = this.#unanswered;
    const sent = repeated ?? JSON.stringify(this.#content());
    try {
      const { revision } = await call("PUT", `desk/drafts/${id}`, { revision: this.revision, ...JSON.parse(sent) });
      if (id !== this.id) return;
      this.revision = revision;
      this.#stored = sent;
      this.#unanswered = undefined;
      this.#report(this.#unsaved ? "Saving…" : "Saved");
      if (repeated) return this.#send();
    } catch (error) {
      if (id !== this.id) return;
      const code = codeOf(error);
      if (code === "offline") this.#unanswered = sent;
      else if (repeated && REFUSALS.includes(code ?? "")) return (this.#unanswered = undefined), this.#send();
      this.#report("Not saved", code === "conflict" ? [] : explained(error));
      if (code === "conflict") {
        setText(byId("conflict-cause"), `${explain(error)}, so your latest words are not saved.`);
        byId("conflict").hidden = false;
      } else if (code !== "bad_request") this.#retry = setTimeout(this.save, RETRY_MS);
    }
  }

  #saveCopy() {
    this.id = newId();
    this.revision = 0;
    this.#stored = "";
    this.#unanswered = undefined;
    if (headline.value.length < MAX_TITLE - 7) headline.value = `${headline.value} (copy)`.trim();
    byId("conflict").hidden = true;
    text.focus();
    this.save();
  }

  /**
   * @param {string} state
   * @param {Child[]} [problem]
   */
  #report(state, problem = []) {
    setText(byId("saved"), state);
    // A link to sign in that is drawn again at each retry could not be clicked, or keep the focus.
    const shown = el("span", {}, ...problem);
    if (shown.textContent !== byId("draft-problem").textContent) setChildren(byId("draft-problem"), ...problem);
    this.#keep();
  }

  #showCitations() {
    const cited = this.#cited;
    if (this.#listed === JSON.stringify(cited)) return;
    this.#listed = JSON.stringify(cited);
    byId("sources").hidden = !cited.length;
    const rows = cited.map((one) =>
      el(
        "li",
        {},
        el("b", {}, `[${one.number}]`),
        el("span", { dir: "auto" }, link(one.url, one.title) ?? one.title, " ", el("span", { class: "hint" }, provenance(one))),
        button({ class: "quiet", "aria-label": `Remove source ${one.number}` }, () => this.#uncite(one), "×"),
      ),
    );
    setChildren(byId("citations"), ...rows);
  }

  #download() {
    const sources = this.#cited.map((one) => `[${one.number}] ${[one.title, provenance(one), one.url].filter(Boolean).join(" · ")}`);
    const whole = [this.words, sources.join("\n")].filter(Boolean).join("\n\n");
    const href = URL.createObjectURL(new Blob([whole, "\n"], { type: "text/plain" }));
    el("a", { href, download: `${headline.value.trim().slice(0, 80) || "draft"}.txt` }).click();
    URL.revokeObjectURL(href);
  }
}
