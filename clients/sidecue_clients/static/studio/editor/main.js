// Puts the editor together.

import { pageSubject } from "../../lib/address.js";
import { byId } from "../../lib/dom.js";
import { ask } from "../dialog.js";
import { call } from "../request.js";
import { _ } from "../strings.js";
import { showBanners, showFewer } from "./banners.js";
import { strayTest } from "./checks.js";
import { prefersOurs } from "./conflicts.js";
import { correct } from "./correcting.js";
import { addCue, shiftAll, suggest } from "./dialogs.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { warnOfGuessable } from "./guessable.js";
import { focusForm, showInspector } from "./inspector.js";
import { bindCommands } from "./keys.js";
import { Playback } from "./playback.js";
import { showPreview } from "./preview.js";
import { publish } from "./publishing.js";
import { showQueue } from "./queue.js";
import { exchangeSheets } from "./sheets.js";
import { Timeline } from "./timeline.js";
import { Transcript } from "./transcript.js";

const NUDGE_SECONDS = 0.5;
const SKIP_SECONDS = 5;
/** With no video, the timeline reaches this far past the last words, so that a cue can be put there. */
const TAIL_SECONDS = 30;

const draft = new Draft(`studio/shows/${encodeURIComponent(pageSubject())}`, prefersOurs);
const playback = new Playback();
let [analysed, spokenSeconds] = [-1, 0];

// Before the views, which draw to this length.
draft.addEventListener("change", measure);

const editor = new Editor(draft, playback);
const correctEntity = (/** @type {{ id: string }} */ entity) => void correct(editor, transcript, entity);
const transcript = new Transcript(editor, correctEntity);
const timeline = new Timeline(editor);
showQueue(editor);
showInspector(editor, correctEntity);
showPreview(editor);
showBanners(draft);

bindCommands(
  [
    { keys: ["a", "Ctrl+Enter"], button: "accept", does: _("Accept, and go on"), run: () => (toList(), editor.judge("accepted")) },
    { keys: ["r"], button: "reject", does: _("Reject, and go on"), run: () => (toList(), editor.judge("rejected")) },
    { keys: ["j"], does: _("Next cue"), run: () => editor.step(1) },
    { keys: ["k"], does: _("Previous cue"), run: () => editor.step(-1) },
    { keys: ["e"], does: _("Reword it"), run: focusForm },
    { keys: ["Escape"], does: _("Back to the list"), run: toList },
    { keys: ["s"], button: "swap", does: _("Take another suggestion"), run: () => suggest(editor, editor.current) },
    { keys: ["c"], does: _("Correct who or what it is about"), run: () => editor.current?.body.entity && correctEntity(editor.current.body.entity) },
    { keys: ["n"], button: "open-add", does: _("Add a cue"), run: () => addCue(editor) },
    { keys: ["h"], does: _("Hear the sentence behind it"), run: () => editor.hear() },
    { keys: ["["], does: _("Half a second earlier"), run: () => editor.move((start) => start - NUDGE_SECONDS) },
    { keys: ["]"], does: _("Half a second later"), run: () => editor.move((start) => start + NUDGE_SECONDS) },
    { keys: ["{"], does: _("Shorter"), run: () => editor.stretch(-NUDGE_SECONDS) },
    { keys: ["}"], does: _("Longer"), run: () => editor.stretch(NUDGE_SECONDS) },
    { keys: ["t"], button: "to-playhead", does: _("Move it to the playhead"), run: () => editor.move(() => Math.round(playback.position * 10) / 10) },
    { keys: [" "], button: "play", does: _("Play or pause"), run: () => playback.toggle() },
    { keys: ["ArrowLeft"], does: _("Five seconds back"), run: () => playback.seek(playback.position - SKIP_SECONDS) },
    { keys: ["ArrowRight"], does: _("Five seconds on"), run: () => playback.seek(playback.position + SKIP_SECONDS) },
    { keys: ["+"], button: "zoom-in", does: _("Zoom in"), run: () => timeline.zoom(1) },
    { keys: ["-"], button: "zoom-out", does: _("Zoom out"), run: () => timeline.zoom(-1) },
    { keys: ["z", "Ctrl+z"], button: "undo", does: _("Undo"), run: () => editor.undo() },
    { keys: ["Z", "Ctrl+y", "Ctrl+Z"], button: "redo", does: _("Redo"), run: () => editor.redo() },
    { keys: ["?"], button: "open-help", run: () => ask("help") },
    { button: "open-shift", run: () => shiftAll(editor) },
    { button: "open-sheets", run: () => exchangeSheets(editor).then(() => draft.sync()).then(() => warnOfGuessable(editor)) },
    { button: "open-publish", run: () => publish(editor) },
    { button: "generate", run: generate },
  ],
  (text) => editor.say(text),
);

draft.addEventListener("status", () => draft.analysed !== analysed && loadAnalysis());
addEventListener("beforeunload", (event) => {
  if (draft.isTyping) document.activeElement?.dispatchEvent(new Event("change"));
  if (draft.saved || draft.trouble?.code === "unknown_show") return;
  draft.sync();
  event.preventDefault();
});
for (const back of ["online", "focus"]) addEventListener(back, () => draft.sync());
draft.sync().then(() => warnOfGuessable(editor));

function toList() {
  byId("queue").focus({ preventScroll: true });
}

function measure() {
  playback.assumeLength(draft.items.reduce((last, { end }) => Math.max(last, end), spokenSeconds + draft.shift) + TAIL_SECONDS);
}

async function generate() {
  await draft.sync();
  await call("POST", `${draft.path}/generate`);
  await draft.sync();
}

async function loadAnalysis() {
  const wasShown = analysed > 0;
  analysed = draft.analysed;
  const analysis = await call("GET", `${draft.path}/analysis`).catch(() => void (analysed = -1));
  if (!analysis) return;
  spokenSeconds = analysis.seconds;
  transcript.load(analysis);
  showFewer(draft, analysis.fewer_questions);
  editor.isStray = strayTest(transcript.text);
  measure();
  editor.refresh();
  playback.dispatchEvent(new Event("tick"));
  if (wasShown) editor.say(_("Generated again. Your edits are kept."));
  else if (document.activeElement === document.body) toList();
}
