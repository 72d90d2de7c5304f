// A cue on the phone: in full while it is current, and as a line that unfolds afterwards.

/** @import { QuestionState } from "../lib/question.js" */
/** @import { Cue } from "../lib/types.js" */
/** @import { Viewer } from "./viewer.js" */

import { headline, kindName, renderCue } from "../lib/cues.js";
import { el, icon, setChildren, setText } from "../lib/dom.js";
import { countAnswers, QuestionView } from "../lib/question.js";
import { t } from "../lib/strings.js";
import { isQuestion } from "../lib/timeline.js";

/** @typedef {{ element: HTMLElement, heading?: HTMLElement, update(): void }} View */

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
  if (!reveal) {
    const waiting = viewer.unsent.has(cue.id) ? "sending" : "locked_in";
    return { ...state, note: t(choice != null ? waiting : open ? "choose" : "time_up") };
  }
  if (reveal.answer == null) return { ...state, note: t("votes", { count: countAnswers(reveal) }) };
  if (choice == null) return { ...state, note: t("no_answer") };
  const verdict = choice === reveal.answer ? "right" : "wrong";
  return { ...state, verdict, note: t(verdict) };
}

/**
 * @param {Cue} cue Of a known kind.
 * @param {Viewer} viewer
 * @returns {View}
 */
export function fullView(cue, viewer) {
  if (!isQuestion(cue)) return { element: /** @type {HTMLElement} */ (renderCue(cue)), update() {} };
  const view = new QuestionView(cue, (choice) => viewer.answer(cue.id, choice));
  return {
    element: view.element,
    heading: view.heading,
    update() {
      view.update(questionState(cue, viewer));
      view.setTime(viewer.session.isOpen(cue) ? viewer.session.standing(cue) : null);
    },
  };
}

/**
 * @param {Cue} cue Of a known kind.
 * @param {Viewer} viewer
 * @returns {View}
 */
export function foldedView(cue, viewer) {
  const badge = el("span", { class: "badge", "aria-hidden": "true" }, cue.flag || icon(cue.kind));
  const label = el("small", {}, kindName(cue));
  const gist = el("span", { class: "gist" }, el("strong", { dir: "auto" }, headline(cue)), label);
  const element = el("details", { "data-earlier": cue.id }, el("summary", {}, badge, gist));
  /** @type {View | undefined} */
  let full;
  /** @type {string | undefined} */
  let marked;
  element.addEventListener("toggle", () => {
    full ??= fullView(cue, viewer);
    full.update();
    if (!full.element.isConnected) element.append(full.element);
  });
  return {
    element,
    update() {
      full?.update();
      const verdict = isQuestion(cue) ? questionState(cue, viewer).verdict : undefined;
      if (verdict === marked) return;
      marked = verdict;
      badge.className = `badge ${verdict ?? ""}`;
      setChildren(badge, icon(verdict ?? cue.kind));
      setText(label, verdict ? `${kindName(cue)} · ${t(verdict)}` : kindName(cue));
    },
  };
}
