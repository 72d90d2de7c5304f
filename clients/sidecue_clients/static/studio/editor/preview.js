// A phone. While the show plays it has what viewers would see; at rest, the selected cue with its answer.

/** @import { Cue } from "../../lib/types.js" */
/** @import { Editor } from "./editor.js" */

import { renderCue } from "../../lib/cues.js";
import { byId, el, setChildren, setText } from "../../lib/dom.js";
import { QuestionView } from "../../lib/question.js";
import { _ } from "../strings.js";
import { faultOf } from "./checks.js";
import { asks } from "./words.js";

const REVEAL_SECONDS = 5;

/** @param {Editor} editor */
export function showPreview(editor) {
  const { playback, draft } = editor;
  /** @type {object | null | undefined} */
  let shown = null;
  /** @type {QuestionView | undefined} */
  let question;

  function onAir() {
    const begun = draft.items.filter(({ start, verdict }) => start <= playback.position && (verdict === "open" || verdict === "accepted"));
    return begun.findLast(({ end, body }) => playback.position < end + (asks(body) ? REVEAL_SECONDS : 0));
  }

  function draw() {
    const item = playback.paused ? editor.current : onAir();
    const cue = item && (item.verdict === "open" || item.verdict === "accepted" || !faultOf(item.body)) ? /** @type {Cue} */ ({ ...item.body, id: item.key }) : undefined;
    setText(byId("preview-mode"), playback.paused ? _("Preview") : _("Playing"));
    if (item?.body !== shown) {
      shown = item?.body;
      question = cue && asks(cue) ? new QuestionView(cue) : undefined;
      const idle = playback.paused ? _("The cue shows here as viewers will see it.") : _("Nothing is showing just now.");
      setChildren(byId("preview"), question?.element ?? (cue && renderCue(cue)) ?? el("p", { class: "empty" }, idle));
    }
    if (!item || !question) return;
    const [left, { answer, answers, tolerance, explanation }] = [item.end - playback.position, item.body];
    const open = !playback.paused && left > 0;
    question.setTime(open ? { left, length: item.end - item.start } : null);
    question.update(open ? { open } : { open, reveal: { cue: item.key, answer, answers, tolerance, counts: [], explanation } });
  }

  editor.addEventListener("change", draw);
  playback.addEventListener("tick", draw);
}
