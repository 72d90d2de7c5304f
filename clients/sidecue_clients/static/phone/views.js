// A cue on the phone: in full while it is current, and as a line that unfolds afterwards.

/** @import { QuestionState } from "../lib/question.js" */
/** @import { Cue } from "../lib/types.js" */
/** @import { Viewer } from "./viewer.js" */

import { answerSentence, countAnswers, inWords, rightAnswers } from "../lib/answers.js";
import { headline, kindName, renderCue } from "../lib/cues.js";
import { el, icon, setChildren, setText } from "../lib/dom.js";
import { QuestionView } from "../lib/question.js";
import { hasString, t } from "../lib/strings.js";
import { isQuestion } from "../lib/timeline.js";

/** @typedef {{ element: HTMLElement, question?: QuestionView, update(): void }} View */

/**
 * @param {Cue} cue
 * @param {Viewer} viewer
 * @returns {QuestionState}
 */
export function questionState(cue, viewer) {
  const open = viewer.session.isOpen(cue);
  const reveal = viewer.session.reveals.get(cue.id);
  const choice = viewer.choice(cue.id);
  const state = { open, choice, reveal };
  if (reveal?.void) return { ...state, note: t("void") };
  if (choice == null && viewer.late.has(cue.id)) return { ...state, open: false, note: t("too_late") };
  if (!reveal) return { ...state, note: open && choice == null ? hint(cue, viewer) : waitingNote(cue, viewer) };
  if (rightAnswers(reveal).length === 0) return { ...state, note: t("votes", { count: countAnswers(reveal) }) };
  if (choice == null) return { ...state, note: t("no_answer") };
  const verdict = reveal.correct ? "right" : "wrong";
  return { ...state, verdict, note: t(verdict) };
}

/**
 * @param {Cue} cue
 * @param {Viewer} viewer
 */
function hint(cue, { session }) {
  const how = hasString(`choose.${cue.kind}`) ? t(`choose.${cue.kind}`) : "";
  const guess = cue.guess && t(session.options.max_lag ? "choose.for_fun" : "choose.guess");
  return [guess, how].filter(Boolean).join(" ") || t("choose");
}

/**
 * @param {Cue} cue
 * @param {Viewer} viewer
 */
function waitingNote(cue, viewer) {
  if (viewer.unsent.has(cue.id)) return t("sending");
  const note = t(viewer.answers.has(cue.id) ? "locked_in" : "time_up");
  const count = viewer.session.options.max_lag ? Math.ceil(viewer.session.revealIn(cue)) : 0;
  return count > 0 ? `${note} ${t("reveal_in", { count })}` : note;
}

/**
 * @param {Cue} cue Of a known kind.
 * @param {Viewer} viewer
 * @returns {View}
 */
export function fullView(cue, viewer) {
  if (!isQuestion(cue)) return { element: /** @type {HTMLElement} */ (renderCue(cue)), update() {} };
  const question = new QuestionView(cue, (choice) => viewer.answer(cue.id, choice));
  return {
    element: question.element,
    question,
    update() {
      question.update(questionState(cue, viewer));
      question.setTime(viewer.session.countdown(cue));
    },
  };
}

/**
 * @param {Cue} cue Of a known kind.
 * @param {Viewer} viewer
 * @param {{ recap?: boolean }} [options] In the recap, the line says what the answer was.
 * @returns {View}
 */
export function foldedView(cue, viewer, { recap = false } = {}) {
  const badge = el("span", { class: "badge", "aria-hidden": "true" }, cue.flag || icon(cue.kind));
  const label = el("small");
  const gist = el("span", { class: "gist" }, el("strong", { dir: "auto" }, headline(cue)), label);
  const element = el("details", { "data-earlier": cue.id }, el("summary", {}, badge, gist));
  /** @type {View | undefined} */
  let full;
  element.addEventListener("toggle", () => {
    full ??= fullView(cue, viewer);
    full.update();
    if (!full.element.isConnected) element.append(full.element);
  });
  return {
    element,
    update() {
      full?.update();
      const { verdict, reveal, choice, note } = isQuestion(cue) ? questionState(cue, viewer) : { verdict: undefined };
      const own = choice != null && !reveal?.void && verdict !== "right" && `${t("your_answer")}: ${inWords(cue, choice)}.`;
      const parts = recap ? [own || note, answerSentence(cue, reveal)] : [kindName(cue), verdict && note];
      const text = parts.filter(Boolean).join(recap ? " " : " · ");
      if (text === label.textContent) return;
      setText(label, text);
      badge.className = `badge ${verdict ?? ""}`;
      if (isQuestion(cue)) setChildren(badge, icon(verdict ?? cue.kind));
    },
  };
}
