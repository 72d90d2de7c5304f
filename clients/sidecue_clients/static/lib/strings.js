// The page's language. The server puts one translation into each page.

import { byId } from "./dom.js";

/** @type {Record<string, string>} */
const strings = JSON.parse(byId("strings").textContent ?? "");
const language = document.documentElement.lang;
const plurals = new Intl.PluralRules(language);
const numbers = new Intl.NumberFormat(language);
const figures = new Intl.NumberFormat(language, { maximumSignificantDigits: 12 });
const lists = new Intl.ListFormat(language);
const dates = new Intl.DateTimeFormat(language, {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
});
const percentages = new Intl.NumberFormat(language, { style: "percent" });

/**
 * @param {string} key A `count` of one picks `key.one`, where there is one.
 * @param {Record<string, string | number>} [values] For the `{names}` in the text.
 */
export function t(key, values = {}) {
  const form = typeof values.count === "number" ? strings[`${key}.${plurals.select(values.count)}`] : undefined;
  return (form ?? strings[key]).replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? formatNumber(value) : value;
  });
}

/** @param {string} key */
export const hasString = (key) => key in strings;

/** @param {number} value */
export const formatNumber = (value) => numbers.format(value);

/**
 * A number with all its decimals, less the noise of binary fractions.
 * @param {number} value
 */
export const formatFigure = (value) => figures.format(value);

/** @param {number} time Unix milliseconds. */
export const formatDate = (time) => dates.format(time);

/** @param {string[]} items */
export const formatList = (items) => lists.format(items);

/**
 * Why something cannot be done, in the reader's words. The server's own messages are for programmers.
 * @param {unknown} problem An error's code, or an error that has one.
 */
export function explain(problem) {
  const code = typeof problem === "string" ? problem : /** @type {{ code?: string }} */ (problem)?.code;
  return t([`console.error.${code}`, `stop.${code}`].find(hasString) ?? "stop.other");
}

/** @param {number} share */
export const formatShare = (share) => percentages.format(share);
