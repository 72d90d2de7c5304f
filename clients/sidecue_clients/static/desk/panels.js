// The timeline, the keyphrase cloud, sentiment and the facets. Each gives null when it has nothing to show.

/** @import { Child } from "../lib/dom.js" */
/** @import { Count, Narrowing } from "./types.js" */

import { el, svg } from "../lib/dom.js";
import { count, formatDate } from "./parts.js";

export const FACETS = new Map([
  ["format", "Format"],
  ["source", "Source"],
  ["entity", "Name"],
  ["type", "Type of name"],
  ["speaker", "Speaker"],
  ["genre", "Genre"],
  ["language", "Language"],
  ["date", "Date"],
  ["keyphrase", "Keyphrase"],
  ["sentiment", "Sentiment"],
]);
const LISTED = [...FACETS.keys()].slice(0, 7);
const MOODS = ["negative", "neutral", "positive"];
const languages = new Intl.DisplayNames("en", { type: "language" });

/**
 * A control that narrows the search to a value, in HTML or in a drawing.
 * @param {"button" | "g"} tag
 * @param {string} facet
 * @param {Count} one
 * @param {Narrowing} search
 * @param {string} kind Its class, which also tells it from the same value in another panel.
 * @param {Child[]} children
 */
export function choice(tag, facet, { value, label, count: matches }, search, kind, ...children) {
  const name = `${label}, ${count(matches, "result")}`;
  const attributes = { class: kind, "aria-label": name, "aria-pressed": String(search.has(facet, value)), "data-key": `${kind} ${facet} ${value}` };
  const made =
    tag === "g"
      ? svg("g", { ...attributes, role: "button", tabindex: 0 }, svg("title", {}, name), ...children)
      : el("button", { ...attributes, type: "button", title: name }, ...children);
  const toggle = () => search.toggle({ facet, value, label });
  made.addEventListener("click", toggle);
  if (tag === "g") {
    made.addEventListener("keydown", (event) => {
      if (!(event instanceof KeyboardEvent) || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      toggle();
    });
  }
  return /** @type {HTMLElement | SVGElement} */ (made);
}

/** @param {Count[]} counts */
export const most = (counts) => Math.max(...counts.map((one) => one.count));

/**
 * @param {Count[]} periods
 * @param {Narrowing} search
 */
export function timeline(periods, search) {
  if (!periods.length) return null;
  const every = Math.ceil(periods.length / 4);
  const bars = periods.map((period, at) => {
    const label = formatDate(period.value);
    const tick = at % every === 0 && el("span", { class: "tick" }, label);
    const bar = period.count ? choice("button", "date", { ...period, label }, search, "period", el("i"), tick) : el("div", { class: "period" }, tick);
    bar.style.setProperty("--share", String(period.count / most(periods)));
    return bar;
  });
  return el("div", { class: periods.length > 6 ? "periods many" : "periods" }, ...bars);
}

/**
 * @param {Count[]} phrases
 * @param {Narrowing} search
 */
export function cloud(phrases, search) {
  if (!phrases.length) return null;
  const words = phrases.toSorted((a, b) => a.label.localeCompare(b.label)).map((phrase) => {
    const word = choice("button", "keyphrase", phrase, search, "phrase", phrase.label);
    word.style.setProperty("--share", String(Math.log(phrase.count) / Math.log(Math.max(most(phrases), 3))));
    return word;
  });
  return el("div", { class: "phrases" }, ...words);
}

/**
 * @param {Count[]} counts
 * @param {Narrowing} search
 */
export function sentiment(counts, search) {
  if (!counts.length) return null;
  const parts = MOODS.flatMap((mood) => counts.filter(({ value }) => value === mood)).map((one) => {
    const part = choice("button", "sentiment", one, search, `mood ${one.value}`, `${one.label} ${one.count}`);
    part.style.flexGrow = String(one.count);
    return part;
  });
  return el("div", { class: "moods" }, ...parts);
}

/**
 * @param {Record<string, Count[]>} counts
 * @param {Narrowing} search
 */
export function facets(counts, search) {
  const groups = LISTED.filter((facet) => counts[facet].length).map((facet) => {
    const values = counts[facet].map((one) => {
      const label = facet === "language" && /^[a-z]{2,3}$/.test(one.value) ? (languages.of(one.value) ?? one.label) : one.label;
      return choice("button", facet, { ...one, label }, search, "value", el("span", {}, label), " ", el("span", { class: "number" }, one.count.toLocaleString("en")));
    });
    return el("div", { role: "group", "aria-label": FACETS.get(facet) }, el("h4", {}, FACETS.get(facet)), ...values);
  });
  return groups.length ? el("div", { class: "facet-lists" }, ...groups) : null;
}
