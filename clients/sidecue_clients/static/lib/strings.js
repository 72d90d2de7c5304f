// The page's language. The server puts one translation into each page.

import { byId } from "./dom.js";

/** @type {Record<string, string>} */
const strings = JSON.parse(byId("strings").textContent ?? "");
const language = document.documentElement.lang;
const plurals = new Intl.PluralRules(language);
const numbers = new Intl.NumberFormat(language);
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

/** @param {number} share */
export const formatShare = (share) => percentages.format(share);
