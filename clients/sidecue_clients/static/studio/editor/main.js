// Puts the editor together.

import { pageSubject, ROOT } from "../../lib/address.js";
import { byId, el, setChildren, setText } from "../../lib/dom.js";
import { call } from "../request.js";
import { correct } from "./correcting.js";
import { addCue, ask, prefersOurs, shiftAll, suggest } from "./dialogs.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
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
let [analysed, spokenSeconds, failure] = [-1, 0, ""];

// Before the views, which draw to this length.
draft.addEventListener("change", measure);

const editor = new Editor(draft, playback);
const correctEntity = (/** @type {{ id: string }} */ entity) => void correct(editor, transcript, entity);
const transcript = new Transcript(editor, correctEntity);
const timeline = new Timeline(editor);
showQueue(editor);
showInspector(editor, correctEntity);
showPreview(editor);

bindCommands(
  [
    { keys: ["a", "Ctrl+Enter"], button: "accept", does: "Accept, and go on", run: () => (toList(), editor.judge("accepted")) },
    { keys: ["r"], button: "reject", does: "Reject, and go on", run: () => (toList(), editor.judge("rejected")) },
    { keys: ["j"], does: "Next cue", run: () => editor.step(1) },
    { keys: ["k"], does: "Previous cue", run: () => editor.step(-1) },
    { keys: ["e"], does: "Reword it", run: focusForm },
    { keys: ["Escape"], does: "Back to the list", run: toList },
    { keys: ["s"], button: "swap", does: "Take another suggestion", run: () => suggest(editor, editor.current) },
    { keys: ["c"], does: "Correct who or what it is about", run: () => editor.current?.body.entity && correctEntity(editor.current.body.entity) },
    { keys: ["n"], button: "open-add", does: "Add a cue", run: () => addCue(editor) },
    { keys: ["h"], does: "Hear the sentence behind it", run: () => editor.hear() },
    { keys: ["["], does: "Half a second earlier", run: () => editor.move((start) => start - NUDGE_SECONDS) },
    { keys: ["]"], does: "Half a second later", run: () => editor.move((start) => start + NUDGE_SECONDS) },
    { keys: ["{"], does: "Shorter", run: () => editor.stretch(-NUDGE_SECONDS) },
    { keys: ["}"], does: "Longer", run: () => editor.stretch(NUDGE_SECONDS) },
    { keys: ["t"], button: "to-playhead", does: "Move it to the playhead", run: () => editor.move(() => Math.round(playback.position * 10) / 10) },
    { keys: [" "], button: "play", does: "Play or pause", run: () => playback.toggle() },
    { keys: ["ArrowLeft"], does: "Five seconds back", run: () => playback.seek(playback.position - SKIP_SECONDS) },
    { keys: ["ArrowRight"], does: "Five seconds on", run: () => playback.seek(playback.position + SKIP_SECONDS) },
    { keys: ["+"], button: "zoom-in", does: "Zoom in", run: () => timeline.zoom(1) },
    { keys: ["-"], button: "zoom-out", does: "Zoom out", run: () => timeline.zoom(-1) },
    { keys: ["z", "Ctrl+z"], button: "undo", does: "Undo", run: () => editor.undo() },
    { keys: ["Z", "Ctrl+y", "Ctrl+Z"], button: "redo", does: "Redo", run: () => editor.redo() },
    { keys: ["?"], button: "open-help", run: () => ask("help") },
    { button: "open-shift", run: () => shiftAll(editor) },
    { button: "open-sheets", run: () => exchangeSheets(editor) },
    { button: "open-publish", run: () => publish(editor) },
    { button: "generate", run: generate },
  ],
  (text) => editor.say(text),
);

draft.addEventListener("status", showStatus);
editor.addEventListener("fault", showSaved);
addEventListener("beforeunload", (event) => {
  if (draft.saved && !editor.fault) return;
  draft.sync();
  event.preventDefault();
});
draft.sync();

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

function showSaved() {
  setText(byId("saved"), editor.fault || (!draft.saved && draft.trouble) ? "Not saved" : draft.saved ? "Saved" : "Saving…");
}

function showStatus() {
  const { job, trouble } = draft;
  showSaved();
  byId("undo", HTMLButtonElement).disabled = !draft.canUndo;
  byId("redo", HTMLButtonElement).disabled = !draft.canRedo;
  byId("job").hidden = !draft.busy;
  byId("job-share", HTMLProgressElement).value = job.share;
  setText(byId("job-note"), `Generating cues: ${job.note || "waiting for the worker"}`);

  const before = failure;
  failure = trouble ? `${trouble.replace(/\.?$/, ".")} Keep this tab open, and your changes are saved as soon as that is put right.` : job.state === "failed" ? `No cues could be generated: ${job.note}` : "";
  if (failure !== before) {
    const remedy = trouble ? el("a", { href: new URL("login", ROOT).href, target: "_blank" }, "Open the studio in a new tab") : el("a", { href: new URL(`${draft.path}/settings`, ROOT).href }, "Files and settings");
    setChildren(byId("failure"), el("span", { class: "sentence" }, failure), remedy);
    byId("failure").hidden = !failure;
  }
  if (draft.analysed !== analysed) loadAnalysis();
}

async function loadAnalysis() {
  const wasShown = analysed > 0;
  analysed = draft.analysed;
  const analysis = await call("GET", `${draft.path}/analysis`).catch(() => void (analysed = -1));
  if (!analysis) return;
  spokenSeconds = analysis.seconds;
  transcript.load(analysis);
  measure();
  editor.refresh();
  playback.dispatchEvent(new Event("tick"));
  if (wasShown) editor.say("Generated again. Your edits are kept.");
  else if (document.activeElement === document.body) toList();
}
