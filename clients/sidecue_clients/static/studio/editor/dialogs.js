// The small dialogs: adding, suggestions, shifting, and two tabs at odds.

/** @import { Entry, Item, Timed } from "./draft.js" */
/** @import { Editor } from "./editor.js" */

import { byId, el, icon, setChildren, setText } from "../../lib/dom.js";
import { formatTime } from "../../lib/timeline.js";
import { call } from "../request.js";
import { spoilerOf } from "./checks.js";
import { millis } from "./draft.js";
import { focusForm } from "./inspector.js";
import { certaintyTag } from "./queue.js";
import { count, exactTime, KINDS, kindOf, quoted, readTime, titleOf, VERDICTS } from "./words.js";

const MAX_SHIFT_SECONDS = 100 * 3600;
/** A suggestion takes the place of the cue that it replaces if its words were spoken at most so long before. */
const FRESH_SECONDS = 90;

for (const button of document.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog")?.close());
}

/**
 * @param {string} id
 * @returns {Promise<string>} The value of the button that closed it, or nothing.
 */
export function ask(id) {
  const dialog = byId(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

/** @param {Editor} editor */
export async function addCue(editor) {
  setChildren(byId("kinds"), ...[...KINDS].map(([kind, name]) => el("button", { class: "button", value: kind }, icon(kind), name)));
  const kind = await ask("add");
  if (kind === "suggested") return suggest(editor);
  if (!kind) return;
  editor.compose(kind);
  focusForm();
}

/**
 * @param {Editor} editor
 * @param {Item} [replaced]
 */
export async function suggest(editor, replaced) {
  const { draft } = editor;
  await draft.sync();
  const near = ((replaced?.start ?? editor.playback.position) - draft.shift).toFixed(1);
  /** @type {(Entry & { made: Timed })[]} */
  const spares = await call("GET", `${draft.path}/suggestions?${new URLSearchParams({ near, ...(replaced && { kind: replaced.body.kind }) })}`);
  const offers = spares.map(({ key, made }) => {
    const earliest = made.start + draft.shift;
    const start = replaced && replaced.start >= earliest && replaced.start - earliest <= FRESH_SECONDS ? replaced.start : earliest;
    const offer = { key, start, end: start + made.end - made.start, body: made.body };
    return { ...offer, isSpoilt: !!spoilerOf(draft.items, offer) };
  });
  offers.sort((a, b) => Number(a.isSpoilt) - Number(b.isSpoilt));
  setText(byId("suggest-note"), replaced ? `The one that you take replaces ${quoted(replaced.body)}.` : "Cues near the playhead that found no room.");
  setChildren(byId("suggestions"), ...offers.map(suggestion));
  const key = await ask("suggest");
  const taken = offers.find((offer) => offer.key === key);
  if (!taken) return;
  const edits = new Map([[key, draft.editOf({ ...taken, verdict: "accepted" })]]);
  const old = replaced && draft.item(replaced.key);
  if (old) edits.set(old.key, draft.editOf({ ...old, verdict: "rejected" }));
  draft.change(`Took ${quoted(taken.body)}`, edits);
  editor.select(key);
}

/** @param {Timed & { key: string, isSpoilt: boolean }} offer */
function suggestion({ key, start, body, isSpoilt }) {
  const options = /** @type {string[]} */ (body.options ?? []).map((option, index) => el("span", { class: `tag ${index === body.answer ? "good" : ""}` }, option, index === body.answer && " ✓"));
  return el(
    "li",
    {},
    el(
      "div",
      { class: "about stack" },
      el("p", { class: "hint" }, `${formatTime(start)} · ${kindOf(body)} · ${body.source?.name ?? "no source"} `, certaintyTag(body), isSpoilt && el("span", { class: "tag warn" }, "A card gives it away")),
      el("strong", { dir: "auto" }, titleOf(body)),
      options.length > 0 ? el("p", { class: "actions" }, ...options) : body.title && el("p", { dir: "auto" }, body.text),
      body.evidence && el("p", { class: "hint", dir: "auto" }, `“${body.evidence.text}”`),
    ),
    el("button", { class: "button", value: key, "aria-label": `Take ${quoted(body)}` }, "Take"),
  );
}

/** @param {Editor} editor */
export async function shiftAll({ draft }) {
  const input = byId("shift-by", HTMLInputElement);
  const total = () => millis(draft.shift + readTime(input.value));
  input.value = "";
  input.oninput = () => input.setCustomValidity(Math.abs(total()) <= MAX_SHIFT_SECONDS ? "" : "Write seconds such as -2.5, or a time such as 1:30, within 100 hours.");
  setText(byId("shifted"), draft.shift ? `They are ${Math.abs(draft.shift)} s ${draft.shift > 0 ? "later" : "earlier"} than the subtitles already.` : "");
  if (await ask("shift")) draft.change(`Shifted all times by ${readTime(input.value)} s`, [["shift", total() || null]]);
}

/**
 * @param {Entry[]} ours
 * @param {Entry[]} theirs
 * @param {number} shift
 */
export async function prefersOurs(ours, theirs, shift) {
  /**
   * @param {string} heading
   * @param {Entry[]} entries
   */
  const side = (heading, [first, ...more]) =>
    el("div", { class: "side" }, el("h3", {}, heading), ...describe(first, shift).map((line) => line && el("p", { dir: "auto" }, line)), more.length > 0 && el("p", { class: "hint" }, `And ${count(more.length, "more change")}`));
  setChildren(byId("sides"), side("Mine", ours), side("The other tab’s", theirs));
  let choice = "";
  while (!choice) {
    const chosen = ask("conflict");
    byId("conflict-title").focus(); // Whoever is still typing must not press a button by accident.
    choice = await chosen;
  }
  return choice === "mine";
}

/**
 * @param {Entry} entry
 * @param {number} shift
 */
function describe({ key, edit, made }, shift) {
  if (key === "shift") return [`All times shifted by ${edit ?? 0} s`];
  if (key.startsWith("name:")) return [edit ? `${edit.was}: ${edit.name ?? "not linked"}` : "Not corrected"];
  if (!(edit ?? made)) return ["No such cue"];
  const { start, end, body, verdict = "open" } = /** @type {Item} */ (edit ?? made);
  const options = /** @type {string[]} */ (body.options ?? []).map((option, index) => (index === body.answer ? `${option} ✓` : option));
  const facts = /** @type {{ label: string, value: string }[]} */ (body.facts ?? []).map(({ label, value }) => `${label}: ${value}`);
  return [`${VERDICTS[verdict]} · ${exactTime(start + shift)} to ${exactTime(end + shift)}`, body.question, body.title, body.text, body.speaker, options.join(" · "), body.explanation, ...facts];
}
