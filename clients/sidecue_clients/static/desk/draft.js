// The draft: its text and sources, and keeping them saved.

/** @import { Citation, Source } from "./types.js" */

import { ApiError } from "../lib/api.js";
import { byId, el, setChildren, setText } from "../lib/dom.js";
import { call, explain } from "../studio/request.js";
import { afterPause, button, link, oneAtATime, provenance } from "./parts.js";

const PAUSE_MS = 600;
const RETRY_MS = 5000;

const headline = byId("headline", HTMLTextAreaElement);
const text = byId("text", HTMLTextAreaElement);
const newId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

export class Draft {
  id = newId();
  revision = 0;
  /** @type {Citation[]} */
  #citations = [];
  #stored = JSON.stringify(this.#content());
  #changed;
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
    byId("take-theirs").addEventListener("click", () => this.load(this.id).then(() => text.focus()));
    byId("download").addEventListener("click", () => this.#download());
    addEventListener("beforeunload", (event) => {
      if (!this.#unsaved) return;
      this.save();
      event.preventDefault();
    });
  }

  get words() {
    return [headline.value, text.value].filter((part) => part.trim()).join("\n\n");
  }

  get #unsaved() {
    return JSON.stringify(this.#content()) !== this.#stored;
  }

  /**
   * Turns to another draft, unless that would lose words.
   * @param {string | null} id Null for a new one.
   */
  async turnTo(id) {
    await this.save();
    if (this.#unsaved && !confirm("This draft could not be saved. Leave it all the same?")) return;
    await this.load(id);
    (id ? text : headline).focus();
  }

  /** @param {string | null} id */
  async load(id) {
    let found = { revision: 0, title: "", text: "", citations: [] };
    let problem = "";
    headline.disabled = text.disabled = true;
    try {
      if (id) found = await call("GET", `desk/drafts/${encodeURIComponent(id)}`);
    } catch (error) {
      problem = explain(error);
    }
    headline.disabled = text.disabled = false;
    this.id = id && found.revision ? id : newId();
    this.revision = found.revision;
    this.#citations = found.citations;
    headline.value = found.title;
    text.value = found.text;
    this.#stored = JSON.stringify(this.#content());
    byId("conflict").hidden = true;
    this.#report(found.revision ? "Saved" : "", problem);
    this.#showCitations();
    this.#changed();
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
      this.#citations.push(cited);
    }
    const at = text.selectionEnd;
    const before = /\S/.test(text.value.charAt(at - 1)) ? " " : "";
    const after = /[\p{L}\p{N}]/u.test(text.value.charAt(at)) ? " " : "";
    const focused = document.activeElement;
    text.focus({ preventScroll: true });
    text.setSelectionRange(at, at);
    // No other way of inserting keeps the field's undo history.
    document.execCommand("insertText", false, `${before}${quotation ? `${quotation} ` : ""}[${cited.number}]${after}`);
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    this.#showCitations();
    return cited.number;
  }

  /** @param {Citation} cited */
  #uncite(cited) {
    this.#citations = this.#citations.filter((one) => one !== cited);
    text.value = text.value.replaceAll(new RegExp(` ?\\[${cited.number}\\]`, "g"), "");
    this.#showCitations();
    this.#edited();
    text.focus();
  }

  #content() {
    // Half of an emoji is not Unicode, and could never be saved.
    const [title, body] = [headline, text].map(({ value }) => value.replace(/\p{Surrogate}/gu, "\ufffd"));
    return { title, text: body, citations: this.#citations };
  }

  #edited() {
    if (byId("conflict").hidden) setText(byId("saved"), "Saving…");
    this.#saveSoon();
    this.#changed();
  }

  async #send() {
    if (!byId("conflict").hidden) return;
    if (!this.#unsaved) return this.#report(this.revision ? "Saved" : "");
    const id = this.id;
    const sent = JSON.stringify(this.#content());
    try {
      const { revision } = await call("PUT", `desk/drafts/${id}`, { revision: this.revision, ...this.#content() });
      if (id !== this.id) return;
      this.revision = revision;
      this.#stored = sent;
      this.#report(this.#unsaved ? "Saving…" : "Saved");
    } catch (error) {
      if (id !== this.id) return;
      const code = error instanceof ApiError && error.code;
      this.#report("Not saved", code === "conflict" ? "" : explain(error));
      if (code === "conflict") {
        setText(byId("conflict-cause"), `${explain(error)}, so your latest words are not saved.`);
        byId("conflict").hidden = false;
      } else if (code !== "bad_request") setTimeout(this.save, RETRY_MS);
    }
  }

  #saveCopy() {
    this.id = newId();
    this.revision = 0;
    this.#stored = "";
    headline.value = `${headline.value} (copy)`.trim();
    byId("conflict").hidden = true;
    text.focus();
    this.save();
  }

  /**
   * @param {string} state
   * @param {string} [problem]
   */
  #report(state, problem = "") {
    setText(byId("saved"), state);
    setText(byId("draft-problem"), problem);
    const search = this.revision ? `?draft=${this.id}` : "";
    if (location.search !== search) history.replaceState(null, "", location.pathname + search);
  }

  #showCitations() {
    byId("sources").hidden = !this.#citations.length;
    const rows = this.#citations.map((one) =>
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
    const sources = this.#citations.map((one) => `[${one.number}] ${[one.title, provenance(one), one.url].filter(Boolean).join(" · ")}`);
    const whole = [this.words, sources.join("\n")].filter(Boolean).join("\n\n");
    const href = URL.createObjectURL(new Blob([whole, "\n"], { type: "text/plain" }));
    el("a", { href, download: `${headline.value.trim().slice(0, 80) || "draft"}.txt` }).click();
    URL.revokeObjectURL(href);
  }
}
