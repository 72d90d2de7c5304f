// The page's language. The server puts one translation into each of its pages, and the custom element fetches one.

import { byId } from "./dom.js";

/** @type {ReturnType<typeof localeOf> | undefined} */
let chosen;

const locale = () => (chosen ??= localeOf(document.documentElement.lang, JSON.parse(byId("strings").textContent ?? "")));

/**
 * For a page that is not ours. Call it before anything else here.
 * @param {string} language
 * @param {Record<string, string>} strings
 */
export function useStrings(language, strings) {
  chosen = localeOf(language, strings);
}

/**
 * @param {string} language
 * @param {Record<string, string>} strings
 */
function localeOf(language, strings) {
  // The browser's own way of writing dates, if it is a region of the page's language.
  const region = navigator.languages.find((one) => one.split("-")[0] === language) ?? language;
  return {
    strings,
    plurals: new Intl.PluralRules(language),
    numbers: new Intl.NumberFormat(language),
    figures: new Intl.NumberFormat(language, { maximumSignificantDigits: 12 }),
    lists: new Intl.ListFormat(language),
    dates: new Intl.DateTimeFormat(region, {
      weekday: "short",
      day: "numeric",
      month: "short",
      hour: "numeric",
      minute: "2-digit",
    }),
    percentages: new Intl.NumberFormat(language, { style: "percent" }),
  };
}

/**
 * @param {string} key A `count` of one picks `key.one`, where there is one.
 * @param {Record<string, string | number>} [values] For the `{names}` in the text.
 */
export function t(key, values = {}) {
  const { strings, plurals } = locale();
  const form = typeof values.count === "number" ? strings[`${key}.${plurals.select(values.count)}`] : undefined;
  return (form ?? strings[key]).replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? formatNumber(value) : value;
  });
}

/** @param {string} key */
export const hasString = (key) => key in locale().strings;

/** @param {number} value */
export const formatNumber = (value) => locale().numbers.format(value);

/**
 * A number with all its decimals, less the noise of binary fractions.
 * @param {number} value
 */
export const formatFigure = (value) => locale().figures.format(value);

/** @param {number} time Unix milliseconds. */
export const formatDate = (time) => locale().dates.format(time);

/** @param {string[]} items */
export const formatList = (items) => locale().lists.format(items);

/**
 * Why something cannot be done, in the reader's words. The server's own messages are for programmers.
 * @param {unknown} problem An error's code, or an error that has one.
 */
export function explain(problem) {
  const code = typeof problem === "string" ? problem : /** @type {{ code?: string }} */ (problem)?.code;
  return t([`console.error.${code}`, `stop.${code}`].find(hasString) ?? "stop.other");
}

/** @param {number} share */
export const formatShare = (share) => locale().percentages.format(share);
