// How the editor words cues and times.

/** @import { Body } from "./draft.js" */

import { formatTime, parseTime } from "../../lib/timeline.js";
import { _ } from "../strings.js";

/** @type {Map<string, string>} */
export const KINDS = new Map([
  ["quiz", _("Question")],
  ["estimate", _("Estimate")],
  ["multi", _("Several answers")],
  ["poll", _("Poll")],
  ["card", _("Card")],
  ["quote", _("Quote")],
  ["chapter", _("Chapter")],
  ["related", _("Link")],
]);
export const VERDICTS = { open: _("To review"), accepted: _("Accepted"), rejected: _("Rejected"), unfinished: _("Unfinished") };

/** @param {Body} body */
export const kindOf = (body) => KINDS.get(body.kind) ?? String(body.kind);

/** @param {Body} body */
export const asks = (body) => ["quiz", "estimate", "multi", "poll"].includes(body.kind);

/**
 * What a question offers, with what is right marked. For an estimate, that is its range and its answer.
 * @param {Body} body
 * @returns {{ text: string, isRight: boolean }[]}
 */
export function optionsOf({ kind, options = [], answer, answers = [answer], min = "?", max = "?", tolerance = 0, unit = "" }) {
  if (kind === "estimate") return [{ text: `${min}–${max}`, isRight: false }, { text: `${answer ?? "?"} ± ${tolerance} ${unit}`.trim(), isRight: true }];
  return /** @type {string[]} */ (options).map((text, index) => ({ text, isRight: answers.includes(index) }));
}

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
  return _("“{words}”", { words: title.length > 50 ? `${title.slice(0, 48).trimEnd()}…` : title });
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
