// What is wrong with a cue, or worth a second look.

/** @import { Body, Item } from "./draft.js" */

import { asks, quoted } from "./words.js";

const SHORTEST_QUESTION_SECONDS = 8;

/**
 * Why a cue cannot be saved as it stands.
 * @param {Body} body
 */
export function faultOf(body) {
  const blank = (/** @type {string | undefined} */ text) => !text?.trim();
  if (asks(body)) {
    const options = /** @type {string[]} */ (body.options).map((option) => option.trim());
    if (blank(body.question)) return "Write the question.";
    if (options.some(blank)) return "Fill in every option, or remove the empty ones.";
    if (new Set(options).size < options.length) return "Two options are the same.";
    if (body.kind === "quiz" && body.answer == null) return "Mark the right answer.";
  }
  if (["card", "chapter", "related"].includes(body.kind) && blank(body.title)) return "Give it a title.";
  if (body.kind === "quote" && blank(body.text)) return "Write the quote.";
  if (body.url && !/^https?:\/\/\S+$/i.test(body.url)) return "A link starts with https:// and has no spaces.";
  const facts = /** @type {{ label: string, value: string }[]} */ (body.facts ?? []);
  if (body.kind === "card" && facts.some(({ label, value }) => blank(label) || blank(value))) {
    return "Write each fact on its own line, as in “Born: 1851”.";
  }
  return "";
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
    if (item.verdict === "rejected") continue;
    if (asks(item.body) && item.end - item.start < SHORTEST_QUESTION_SECONDS) warnings.set(item.key, "It leaves viewers little time to answer.");
    if (longest && item.start < longest.end) {
      warnings.set(item.key, `It overlaps ${quoted(longest.body)}.`);
      warnings.set(longest.key, `It overlaps ${quoted(item.body)}.`);
    }
    if (item.start < 0) warnings.set(item.key, item.end > 0 ? "It starts before the video does." : "It ends before the video starts, so it is left out.");
    if (item.end > duration) warnings.set(item.key, "It runs past the end of the video.");
    if (!longest || item.end > longest.end) longest = item;
  }
  return warnings;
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
    if (card.entity?.id === body.entity.id) return plain(words).includes(answer) && answer !== plain(card.title);
    return words.includes(body.entity.name) && answer === plain(card.title);
  });
}

/**
 * From 0 to 1. What the generator marked for review comes before all else, and the operator's own cues last.
 * @param {Body} body
 */
export const certaintyOf = (body) => (body.confidence ?? 1.01) - (body.review ? 2 : 0);
