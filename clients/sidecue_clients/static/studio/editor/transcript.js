// The transcript with its entities marked, the list of those entities, and the generator's notes.

/** @import { Editor } from "./editor.js" */
/** @typedef {{ start: number, end: number, speaker: string | null, parts: (string | [words: string, id: string])[] }} Line */
/** @typedef {{ name: string, type: string, count: number, confidence: number }} Name */

import { byId, el, setChildren, setText } from "../../lib/dom.js";
import { formatTime } from "../../lib/timeline.js";
import { _ } from "../strings.js";
import { linkButton } from "./fields.js";
import { certaintyTag } from "./queue.js";

// The browser lays out only the blocks in view, yet its own search finds words in all of them.
const BLOCK_LINES = 20;
/** @type {Record<string, string | undefined>} */
const TYPES = { person: _("person"), place: _("place"), country: _("country"), region: _("region"), city: _("city"), organisation: _("organisation") };

export class Transcript {
  /** @type {Map<string, Name>} */
  names = new Map();
  /** @type {Line[]} */
  #lines = [];
  /** @type {HTMLElement[]} */
  #elements = [];
  /** @type {HTMLElement | undefined} */
  #spoken;
  #pane = byId("transcript");
  #shift = 0;
  #corrections = "";
  #editor;
  #correct;

  /**
   * @param {Editor} editor
   * @param {(entity: { id: string, name?: string }) => void} correct
   */
  constructor(editor, correct) {
    this.#editor = editor;
    this.#correct = correct;
    this.#pane.addEventListener("click", ({ target }) => this.#clicked(/** @type {HTMLElement} */ (target)));
    editor.playback.addEventListener("tick", () => this.#follow());
    editor.draft.addEventListener("change", () => {
      if (editor.draft.shift !== this.#shift) this.#drawTimes();
      if (JSON.stringify([...editor.draft.corrections()]) !== this.#corrections) this.#drawNames();
    });
    const tabs = [...document.querySelectorAll(".tabs button")];
    for (const tab of tabs) {
      tab.addEventListener("click", () => {
        for (const other of tabs) {
          other.ariaPressed = String(other === tab);
          byId(other.getAttribute("data-pane") ?? "").hidden = other !== tab;
        }
        this.#spoken?.classList.remove("spoken");
        this.#spoken = undefined;
        this.#follow();
      });
    }
  }

  /** @param {{ notes: string[], displaced: string[], transcript: { lines: Line[], names: Record<string, Name> } | null }} analysis */
  load({ notes, displaced, transcript }) {
    if (displaced.length) notes = [_("{count} new cue would overlap yours, so it waits under “Add a cue”, “See suggestions”: {titles}|{count} new cues would overlap yours, so they wait under “Add a cue”, “See suggestions”: {titles}", { count: displaced.length, titles: displaced.slice(0, 20).join("; ") }), ...notes];
    setChildren(byId("notes"), ...notes.map((note) => el("li", { class: "warning" }, _(note))));
    setText(byId("note-count"), String(notes.length));
    byId("note-count").hidden = !notes.length;
    const lines = transcript?.lines ?? [];
    this.names = new Map(Object.entries(transcript?.names ?? {}));
    if (JSON.stringify(lines) !== JSON.stringify(this.#lines)) {
      this.#lines = lines;
      this.#elements = lines.map((line, index) => paragraph(line, index, line.speaker !== lines[index - 1]?.speaker));
      this.#pane.replaceChildren();
      for (let first = 0; first < lines.length; first += BLOCK_LINES) {
        this.#pane.append(el("div", {}, ...this.#elements.slice(first, first + BLOCK_LINES)));
      }
      this.#drawTimes();
    }
    this.#drawNames();
    this.#follow();
  }

  get text() {
    return this.#lines.map(({ parts }) => parts.map((part) => (typeof part === "string" ? part : part[0])).join("")).join(" ");
  }

  /**
   * The first words that were taken for an entity.
   * @param {string} id
   */
  wordsFor(id) {
    return this.#pane.querySelector(`[data-entity="${CSS.escape(id)}"]`)?.textContent ?? undefined;
  }

  /** @param {HTMLElement} target */
  #clicked(target) {
    const line = this.#lines[Number(target.closest("p")?.dataset.line)];
    if (target.dataset.entity) this.#correct({ id: target.dataset.entity });
    else if (line && getSelection()?.isCollapsed) this.#editor.playback.seek(line.start + this.#shift);
  }

  #drawTimes() {
    this.#shift = this.#editor.draft.shift;
    this.#elements.forEach((element, index) => (element.dataset.time = formatTime(this.#lines[index].start + this.#shift)));
  }

  #drawNames() {
    const corrections = this.#editor.draft.corrections();
    this.#corrections = JSON.stringify([...corrections]);
    /** @param {string} id */
    const meaning = (id) => {
      const correction = corrections.get(id);
      if (correction) return correction.to ? _("corrected to {name}", { name: correction.name ?? correction.to }) : _("not linked");
      const type = this.names.get(id)?.type;
      return type === "other" ? "" : (TYPES[type ?? ""] ?? type);
    };
    for (const mark of this.#pane.querySelectorAll("mark")) {
      const id = mark.dataset.entity ?? "";
      mark.className = corrections.has(id) ? (corrections.get(id)?.to ? "corrected" : "unlinked") : "";
      mark.title = `${[this.names.get(id)?.name, meaning(id)].filter(Boolean).join(": ")}. ${_("Click to correct it")}`;
    }
    const names = [...this.names].sort(([, a], [, b]) => a.confidence - b.confidence || b.count - a.count);
    const rows = names.map(([id, name]) => {
      const button = linkButton(_("Correct"), () => this.#correct({ id }));
      button.ariaLabel = _("Correct “{name}”", { name: name.name });
      const about = el("div", {}, el("strong", { dir: "auto" }, name.name), el("p", { class: "hint" }, [_("{count} mention|{count} mentions", { count: name.count }), meaning(id)].filter(Boolean).join(" · ")));
      return el("li", {}, about, corrections.has(id) ? el("span", { class: "tag good" }, _("Corrected")) : certaintyTag(name), button);
    });
    const hadFocus = byId("names").contains(document.activeElement);
    setChildren(byId("names"), ...rows);
    if (hadFocus) byId("names").focus();
  }

  #follow() {
    const position = this.#editor.playback.position - this.#shift + 0.05;
    const element = this.#elements[this.#lines.findLastIndex(({ start }) => start <= position)];
    if (element === this.#spoken) return;
    this.#spoken?.classList.remove("spoken");
    this.#spoken = element;
    element?.classList.add("spoken");
    // Twice, since the blocks that come into view only then get their true height.
    this.#reveal();
    requestAnimationFrame(() => requestAnimationFrame(() => this.#reveal()));
  }

  #reveal() {
    if (!this.#spoken || this.#pane.hidden) return;
    const [line, pane] = [this.#spoken.getBoundingClientRect(), this.#pane.getBoundingClientRect()];
    if (line.top < pane.top || line.bottom > pane.bottom) this.#pane.scrollTop += line.top - pane.top - Math.max(pane.height - line.height, 0) / 3;
  }
}

/**
 * @param {Line} line
 * @param {number} index
 * @param {boolean} isTurn
 */
function paragraph({ speaker, parts }, index, isTurn) {
  const words = parts.map((part) => (typeof part === "string" ? part : el("mark", { "data-entity": part[1] }, part[0])));
  return el("p", { "data-line": index }, isTurn && speaker && el("strong", {}, `${speaker}: `), ...words);
}
