// Two versions of an entry side by side, for the operator to choose between.

/** @import { Entry, Item } from "./draft.js" */

import { byId, el, setChildren } from "../../lib/dom.js";
import { ask } from "../dialog.js";
import { _ } from "../strings.js";
import { exactTime, optionsOf, VERDICTS } from "./words.js";

/**
 * @param {Entry[]} ours
 * @param {Entry[]} theirs
 * @param {number} shift
 */
export async function prefersOurs(ours, theirs, shift) {
  setChildren(byId("sides"), ...ours.flatMap((entry, index) => [side(_("Mine"), entry, shift), side(_("The other tab’s"), theirs[index], shift)]));
  let choice = "";
  while (!choice) {
    const chosen = ask("conflict");
    byId("conflict-title").focus(); // Whoever is still typing must not press a button by accident.
    choice = await chosen;
  }
  return choice === "mine";
}

/**
 * @param {string} heading
 * @param {Pick<Entry, "key" | "edit" | "made">} entry
 * @param {number} shift
 */
export function side(heading, entry, shift) {
  return el("div", { class: "side" }, el("h3", {}, heading), ...describe(entry, shift).map((line, index) => line && el("p", { dir: "auto", class: !index && "hint" }, line)));
}

/**
 * @param {Pick<Entry, "key" | "edit" | "made">} entry
 * @param {number} shift
 */
function describe({ key, edit, made }, shift) {
  if (key === "shift") return [_("All times shifted by {seconds} s", { seconds: edit ?? 0 })];
  if (key.startsWith("name:")) return [edit ? `${edit.was}: ${edit.name ?? _("not linked")}` : _("Not corrected")];
  if (!(edit ?? made)) return [_("No such cue")];
  const { start, end, body, verdict = "open", unplaced } = /** @type {Item} */ (edit ?? made);
  const facts = /** @type {{ label: string, value: string }[]} */ (body.facts ?? []).map(({ label, value }) => `${label}: ${value}`);
  const times = unplaced ? _("No time yet") : _("{start} to {end}", { start: exactTime(start + shift), end: exactTime(end + shift) });
  const options = optionsOf(body).map(({ text, isRight }) => (isRight ? `${text} ✓` : text));
  return [`${VERDICTS[verdict]} · ${times}`, body.question, body.title, body.text, body.speaker, options.join(" · "), body.explanation, body.url, ...facts];
}
