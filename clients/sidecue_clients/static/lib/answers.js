// What a reveal means, for every kind of question.

/** @import { Choice, Cue, Reveal } from "./types.js" */

import { formatFigure, formatList, t } from "./strings.js";

/**
 * The right options, or the right number. A poll has none, and a void question's is not to be trusted.
 * @param {Reveal | undefined} reveal
 * @returns {number[]}
 */
export function rightAnswers(reveal) {
  return !reveal || reveal.void ? [] : asList(reveal.answers ?? reveal.answer);
}

/** @param {Reveal | undefined} reveal */
export function countAnswers(reveal) {
  return reveal?.answered ?? (reveal?.counts ?? []).reduce((sum, count) => sum + count, 0);
}

/**
 * @param {Cue} cue
 * @param {Choice} choice
 */
export function inWords(cue, choice) {
  if (cue.kind !== "estimate") return formatList(asList(choice).map((index) => cue.options?.[index] ?? ""));
  const { min = 0, max = 0, unit } = cue;
  const years = !unit && min >= 1000 && max <= 3000;
  const figure = years ? String(Math.round(Number(choice) * 100) / 100) : formatFigure(Number(choice));
  return unit ? `${figure}\u00a0${unit}` : figure;
}

/**
 * "The answer is Nairobi.", or nothing where there is none.
 * @param {Cue} cue
 * @param {Reveal | undefined} reveal
 */
export function answerSentence(cue, reveal) {
  const right = rightAnswers(reveal);
  if (right.length === 0) return "";
  return right.length > 1
    ? t("answers_were", { answer: inWords(cue, right) })
    : t("answer_was", { answer: inWords(cue, right[0]) });
}

/**
 * @param {Choice | null | undefined} choice
 * @returns {number[]}
 */
export function asList(choice) {
  return choice == null ? [] : Array.isArray(choice) ? choice : [choice];
}
