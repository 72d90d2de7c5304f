// The small dialogs: adding, suggestions and shifting.

/** @import { Entry, Item, Timed } from "./draft.js" */
/** @import { Editor } from "./editor.js" */

import { byId, el, icon, setChildren, setText } from "../../lib/dom.js";
import { formatTime } from "../../lib/timeline.js";
import { ask } from "../dialog.js";
import { call } from "../request.js";
import { _ } from "../strings.js";
import { spoilerOf } from "./checks.js";
import { millis } from "./draft.js";
import { focusForm } from "./inspector.js";
import { certaintyTag } from "./queue.js";
import { KINDS, kindOf, optionsOf, quoted, readTime, titleOf } from "./words.js";

const MAX_SHIFT_SECONDS = 100 * 3600;
/** A suggestion takes the place of the cue that it replaces if its words were spoken at most so long before. */
const FRESH_SECONDS = 90;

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
    const start = replaced && !made.body.guess && replaced.start >= earliest && replaced.start - earliest <= FRESH_SECONDS ? replaced.start : earliest;
    const offer = { key, start, end: start + made.end - made.start, body: made.body };
    return { ...offer, isSpoilt: !!spoilerOf(draft.items, offer) };
  });
  offers.sort((a, b) => Number(a.isSpoilt) - Number(b.isSpoilt));
  setText(byId("suggest-note"), replaced ? _("The one that you take replaces {cue}.", { cue: quoted(replaced.body) }) : _("Cues near the playhead that found no room."));
  setChildren(byId("suggestions"), ...offers.map(suggestion));
  const key = await ask("suggest");
  const taken = offers.find((offer) => offer.key === key);
  if (!taken) return;
  const edits = new Map([[key, draft.editOf({ ...taken, verdict: "accepted" })]]);
  const old = replaced && draft.item(replaced.key);
  if (old) edits.set(old.key, draft.editOf({ ...old, verdict: "rejected", was: undefined }));
  draft.change(_("Took {cue}", { cue: quoted(taken.body) }), edits);
  editor.select(key);
}

/** @param {Timed & { key: string, isSpoilt: boolean }} offer */
function suggestion({ key, start, body, isSpoilt }) {
  const options = optionsOf(body).map(({ text, isRight }) => el("span", { class: `tag ${isRight ? "good" : ""}` }, text, isRight && " ✓"));
  return el(
    "li",
    {},
    el(
      "div",
      { class: "about stack" },
      el("p", { class: "hint" }, `${formatTime(start)} · ${kindOf(body)} · ${body.source?.name ?? _("no source")} `, certaintyTag(body), " ", body.guess && el("span", { class: "tag" }, _("Guess first")), isSpoilt && el("span", { class: "tag warn" }, _("A card gives it away"))),
      el("strong", { dir: "auto" }, titleOf(body)),
      options.length > 0 ? el("p", { class: "actions" }, ...options) : body.title && el("p", { dir: "auto" }, body.text),
      body.evidence && el("p", { class: "hint", dir: "auto" }, `“${body.evidence.text}”`),
    ),
    el("button", { class: "button", value: key, "aria-label": _("Take {cue}", { cue: quoted(body) }) }, _("Take")),
  );
}

/** @param {Editor} editor */
export async function shiftAll({ draft }) {
  const input = byId("shift-by", HTMLInputElement);
  const total = () => millis(draft.shift + readTime(input.value));
  input.value = "";
  input.oninput = () => input.setCustomValidity(Math.abs(total()) <= MAX_SHIFT_SECONDS ? "" : _("Write seconds such as -2.5, or a time such as 1:30, within 100 hours."));
  setText(byId("shifted"), draft.shift > 0 ? _("They are {seconds} s later than the subtitles already.", { seconds: draft.shift }) : draft.shift < 0 ? _("They are {seconds} s earlier than the subtitles already.", { seconds: -draft.shift }) : "");
  if (await ask("shift")) draft.change(_("All times shifted by {seconds} s", { seconds: readTime(input.value) }), [["shift", total() || null]]);
}
