// How the editor words cues, times and counts.

/** @import { Body } from "./draft.js" */

import { formatTime, parseTime } from "../../lib/timeline.js";

/** @type {Map<string, string>} */
export const KINDS = new Map([
  ["quiz", "Question"],
  ["poll", "Poll"],
  ["card", "Card"],
  ["quote", "Quote"],
  ["chapter", "Chapter"],
  ["related", "Link"],
]);
export const VERDICTS = { open: "To review", accepted: "Accepted", rejected: "Rejected" };

/** @param {Body} body */
export const kindOf = (body) => KINDS.get(body.kind) ?? String(body.kind);

/** @param {Body} body */
export const asks = (body) => body.kind === "quiz" || body.kind === "poll";

/** @param {Body} body */
export const titleOf = (body) => String(body.question || body.title || body.text || kindOf(body));

/**
 * For where there is little room. Many questions share the words that lead up to their quotation.
 * @param {Body} body
 */
export const gistOf = (body) => (asks(body) && titleOf(body).match(/^[^:]{1,60}: [“„«]\s?(.+?)\s?[”“»]$/)?.[1]) || titleOf(body);

/** @param {Body} body */
export function quoted(body) {
  const title = gistOf(body);
  return `“${title.length > 50 ? `${title.slice(0, 48).trimEnd()}…` : title}”`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} seconds */
export function exactTime(seconds) {
  const whole = Math.round(Math.abs(seconds) * 1000);
  const fraction = String(whole % 1000).padStart(3, "0").replace(/0{1,2}$/, "");
  return `${seconds < 0 ? "-" : ""}${formatTime(whole / 1000)}.${fraction}`;
}

/**
 * Seconds, from `65.5`, `1:05,5` or `-1:30`. NaN for anything else.
 * @param {string} typed
 */
export function readTime(typed) {
  const [, sign, rest] = typed.trim().match(/^([-−+]?)\s*(.*?)\s*s?$/) ?? [];
  const seconds = /^(\d+[.,]?\d*|[.,]\d+)$/.test(rest) ? Number(rest.replace(",", ".")) : parseTime(rest ?? "");
  return sign && sign !== "+" ? -seconds : seconds;
}
