// Correcting an entity everywhere at once.

/** @import { Editor } from "./editor.js" */
/** @import { Transcript } from "./transcript.js" */
/** @typedef {{ id: string, name: string, about: string }} Match */

import { byId, el, setChildren, setText } from "../../lib/dom.js";
import { call, explain } from "../request.js";
import { ask } from "./dialogs.js";
import { count } from "./words.js";

const TYPING_MS = 250;
const NOBODY = { id: "", name: "None of these", about: "Leave the name unlinked, with no card and no question about it" };

/**
 * @param {Editor} editor
 * @param {Transcript} transcript
 * @param {{ id: string, name?: string, same_as?: string[] }} entity As the transcript or a cue names it.
 */
export async function correct(editor, transcript, entity) {
  const { draft } = editor;
  const ids = [entity.id, ...(entity.same_as ?? [])];
  const corrections = draft.corrections();
  // A cue may be about what an earlier correction put in place of the linker's choice.
  const id = ids.find((one) => transcript.names.has(one)) ?? [...corrections].find(([, { to }]) => to === entity.id)?.[0] ?? entity.id;
  const [known, before] = [transcript.names.get(id), corrections.get(id)];
  const [was, now] = [known?.name ?? entity.name ?? id, before ? (before.to ?? "") : id];
  const [input, keep] = [byId("meant", HTMLInputElement), byId("keep", HTMLInputElement)];
  /** @type {Match[]} */
  let matches = [];
  let [chosen, timer, searches] = [now, 0, 0];

  function draw() {
    setChildren(byId("candidates"), ...[...matches, NOBODY].map((match) => option(match, match.id === chosen, match.id === now, () => ((chosen = match.id), enable()))));
    enable();
  }

  function enable() {
    const isShown = [...matches, NOBODY].some((match) => match.id === chosen);
    byId("apply-correction", HTMLButtonElement).disabled = !isShown || (chosen === id && !before);
  }

  async function search() {
    const number = ++searches;
    setText(byId("searching"), "Searching…");
    const found = await call("GET", `${draft.path}/entities?${new URLSearchParams({ name: input.value })}`).catch(explain);
    if (number !== searches) return;
    matches = Array.isArray(found) ? found : [];
    setText(byId("searching"), Array.isArray(found) ? (found.length ? "" : "Nobody goes by that name. A glossary can add them.") : found);
    draw();
  }

  setText(byId("correct-title"), `Correct “${was}”`);
  setText(byId("correct-note"), `This changes ${known ? count(known.count, "mention") : "every mention"}. Cues about the wrong one are rejected, and new ones are generated.`);
  input.value = known?.name ?? transcript.wordsFor(id) ?? was;
  input.oninput = () => (clearTimeout(timer), (timer = setTimeout(search, TYPING_MS)));
  keep.checked = before?.keep ?? false;
  draw();
  search();
  const confirmed = await ask("correct");
  clearTimeout(timer);
  searches++;
  if (!confirmed) return;

  const match = matches.find((one) => one.id === chosen);
  const name = match ? [match.name, match.about && `(${match.about.split(" · ").slice(0, 2).join(", ").slice(0, 120)})`].join(" ").trim() : null;
  /** @type {Map<string, unknown>} */
  const edits = new Map([[`name:${id}`, chosen === id ? null : { was, to: chosen || null, name, keep: keep.checked }]]);
  for (const item of chosen === now ? [] : draft.items) {
    const about = item.body.entity ? [item.body.entity.id, ...(item.body.entity.same_as ?? [])] : [];
    // What is also mentioned in its own right keeps its cues.
    if (about.includes(now) && (now === id || !transcript.names.has(now))) edits.set(item.key, draft.editOf({ ...item, verdict: "rejected" }));
    else if (about.includes(chosen) && item.verdict === "rejected" && !item.made) edits.set(item.key, null);
  }
  draft.change(`Corrected “${was}”`, edits);
  editor.say(`Corrected “${was}”. New cues are on their way.`);
  await draft.sync();
}

/**
 * @param {Match} match
 * @param {boolean} checked
 * @param {boolean} isCurrent
 * @param {() => void} choose
 */
function option({ id, name, about }, checked, isCurrent, choose) {
  const radio = el("input", { type: "radio", name: "match", value: id, checked });
  radio.addEventListener("change", choose);
  const words = el("span", {}, el("strong", { dir: "auto" }, name), el("span", { class: "hint", dir: "auto" }, about));
  return el("label", { class: "check match" }, radio, words, isCurrent && el("span", { class: "tag" }, "Now"));
}
