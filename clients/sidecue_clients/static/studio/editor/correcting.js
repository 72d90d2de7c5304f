// Correcting an entity everywhere at once.

/** @import { Editor } from "./editor.js" */
/** @import { Transcript } from "./transcript.js" */
/** @typedef {{ id: string, name: string, about: string }} Match */

import { byId, el, setChildren, setText } from "../../lib/dom.js";
import { ask } from "../dialog.js";
import { call, explain } from "../request.js";
import { _ } from "../strings.js";

const TYPING_MS = 250;
const NOBODY = { id: "", name: _("None of these"), about: _("Leave the name unlinked, with no card and no question about it") };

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
    setText(byId("searching"), _("Searching…"));
    const found = await call("GET", `${draft.path}/entities?${new URLSearchParams({ name: input.value })}`).catch(explain);
    if (number !== searches) return;
    matches = Array.isArray(found) ? found : [];
    setText(byId("searching"), Array.isArray(found) ? (found.length ? "" : _("Nobody goes by that name. A glossary can add them.")) : found);
    draw();
  }

  setText(byId("correct-title"), _("Correct “{name}”", { name: was }));
  setText(byId("correct-note"), `${known ? _("This changes {count} mention.|This changes {count} mentions.", { count: known.count }) : _("This changes every mention.")} ${_("Cues about the wrong one are rejected, and come back as they were if you correct it back.")}`);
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
    if (about.includes(now) && (now === id || !transcript.names.has(now))) {
      if (item.verdict !== "rejected") edits.set(item.key, draft.editOf({ ...item, verdict: "rejected", was: draft.entry(item.key).edit ? item.verdict : "untouched" }));
    } else if (about.includes(chosen) && item.verdict === "rejected" && item.was) {
      edits.set(item.key, item.was === "untouched" ? null : draft.editOf({ ...item, verdict: item.was, was: undefined }));
    }
  }
  draft.change(_("Corrected “{name}”", { name: was }), edits);
  editor.say(_("Corrected “{name}”. New cues are on their way.", { name: was }));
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
  return el("label", { class: "check match" }, radio, words, isCurrent && el("span", { class: "tag" }, _("Now")));
}
