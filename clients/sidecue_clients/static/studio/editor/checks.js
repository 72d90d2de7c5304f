// What is wrong with a cue, or worth a second look.

/** @import { Body, Item } from "./draft.js" */

import { _ } from "../strings.js";
import { asks, quoted } from "./words.js";

const SHORTEST_QUESTION_SECONDS = 8;
const ROUNDING = 1e-9;

/**
 * Why a cue cannot air as it stands.
 * @param {Body} body
 */
export function faultOf(body) {
  const blank = (/** @type {string | undefined} */ text) => !text?.trim();
  if (asks(body)) {
    const options = /** @type {string[]} */ (body.options ?? []).map((option) => option.trim());
    if (blank(body.question)) return _("Write the question.");
    if (body.kind === "estimate") return faultOfEstimate(body);
    if (options.some(blank)) return _("Fill in every option, or remove the empty ones.");
    if (new Set(options).size < options.length) return _("Two options are the same.");
    if (body.kind === "quiz" && body.answer == null) return _("Mark the right answer.");
    if (body.kind === "multi" && !body.answers?.length) return _("Mark the right answers.");
  }
  if (["card", "chapter", "related"].includes(body.kind) && blank(body.title)) return _("Give it a title.");
  if (body.kind === "quote" && blank(body.text)) return _("Write the quote.");
  if (body.url && !/^https?:\/\/\S+$/i.test(body.url)) return _("A link starts with https:// and has no spaces.");
  const facts = /** @type {{ label: string, value: string }[]} */ (body.facts ?? []);
  if (body.kind === "card" && facts.some(({ label, value }) => blank(label) || blank(value))) {
    return _("Write each fact on its own line, as in “Born: 1851”.");
  }
  return "";
}

/** @param {Body} body */
function faultOfEstimate({ min, max, step, answer, tolerance }) {
  if (![min, max, step, answer, tolerance].every(Number.isFinite)) return _("Fill in the answer, the tolerance and the slider.");
  if (min >= max || answer < min || answer > max) return _("The answer must lie between the slider’s lowest and highest.");
  if (step <= 0 || step > max - min) return _("The step must be above 0, and fit on the slider.");
  const nearest = min + step * Math.min(Math.round((answer - min) / step), Math.floor((max - min) / step + ROUNDING));
  return Math.abs(nearest - answer) > tolerance + step * ROUNDING ? _("No step of the slider is within the tolerance of the answer.") : "";
}

/**
 * @param {Item[]} items In order of time.
 * @param {number} duration The video's, or Infinity.
 * @returns {Map<string, string>} A warning about its times, for each cue that needs one.
 */
export function timingWarnings(items, duration) {
  const warnings = new Map();
  /** @type {Item | undefined} */
  let longest;
  for (const item of items) {
    if (item.verdict === "rejected" || item.unplaced) continue;
    if (asks(item.body) && item.end - item.start < SHORTEST_QUESTION_SECONDS) warnings.set(item.key, _("It leaves viewers little time to answer."));
    if (longest && item.start < longest.end) {
      warnings.set(item.key, _("It overlaps {cue}.", { cue: quoted(longest.body) }));
      warnings.set(longest.key, _("It overlaps {cue}.", { cue: quoted(item.body) }));
    }
    if (item.start < 0) warnings.set(item.key, item.end > 0 ? _("It starts before the video does.") : _("It ends before the video starts, so it is left out."));
    if (item.end > duration) warnings.set(item.key, _("It runs past the end of the video."));
    if (!longest || item.end > longest.end) longest = item;
  }
  return warnings;
}

/**
 * Tells whether the sentence behind a cue is missing from a transcript, as when the subtitles were replaced.
 * @param {string} transcript
 * @returns {(body: Body) => boolean}
 */
export function strayTest(transcript) {
  const pairs = (/** @type {string} */ text) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word, index, all) => `${all[index - 1]} ${word}`).slice(1);
  const spoken = new Set(pairs(transcript));
  /** @type {Map<string, boolean>} */
  const known = new Map();
  return ({ evidence }) => {
    if (!spoken.size || typeof evidence?.text !== "string") return false;
    if (!known.has(evidence.text)) {
      const own = pairs(evidence.text);
      known.set(evidence.text, own.filter((pair) => spoken.has(pair)).length < own.length / 3);
    }
    return !!known.get(evidence.text);
  };
}

/**
 * An earlier card that shows a question's subject together with its answer.
 * @param {Item[]} items
 * @param {{ start: number, body: Body }} question
 */
export function spoilerOf(items, { start, body }) {
  const plain = (/** @type {string} */ text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
  if (body.kind !== "quiz" || !body.entity || body.options[body.answer] == null) return undefined;
  const answer = plain(body.options[body.answer]);
  return items.find(({ body: card, verdict, start: shownAt }) => {
    if (card.kind !== "card" || verdict === "rejected" || shownAt >= start) return false;
    const words = [card.text, .../** @type {{ value: string }[]} */ (card.facts ?? []).map(({ value }) => value)].join(" ");
    if (card.entity?.id === body.entity.id) return plain(words).includes(answer) && answer !== plain(card.title ?? "");
    return words.includes(body.entity.name) && answer === plain(card.title ?? "");
  });
}

/**
 * From 0 to 1. What the generator marked for review comes before all else, and the operator's own cues last.
 * @param {Body} body
 */
export const certaintyOf = (body) => (body.confidence ?? 1.01) - (body.review ? 2 : 0);
