// The studio's words in the page's language. As with gettext, the English text is the key to its translation.

import { byId } from "../lib/dom.js";
import { formatNumber } from "../lib/strings.js";

/** @type {Map<string, string>} */
const catalogue = new Map(Object.entries(JSON.parse(byId("catalogue").textContent ?? "")));
const plurals = new Intl.PluralRules(document.documentElement.lang);

/**
 * @param {string} text With a `|`, the singular comes before it and the plural after.
 * @param {Record<string, string | number>} [values] For the `{names}` in the text. `count` picks singular or plural.
 */
export function _(text, values) {
  const translated = catalogue.get(text) ?? text;
  if (!values) return translated;
  const [singular, plural = singular] = translated.split("|");
  return (plurals.select(Number(values.count)) === "one" ? singular : plural).replace(/\{(\w+)\}/g, (_whole, name) => {
    const value = values[name];
    return typeof value === "number" ? formatNumber(value) : value;
  });
}

/**
 * What a job is at. The generator names its steps in English alone, so other languages do without them.
 * @param {{ state: string, note: string }} job
 */
export function stepOf({ state, note }) {
  return state === "queued" ? _("Waiting for the worker") : (document.documentElement.lang === "en" && note) || _("Generating");
}
