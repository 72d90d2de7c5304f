// A result or a name, with what can be done with it.

/** @import { Actions, Named, Result } from "./types.js" */

import { el, icon } from "../lib/dom.js";
import { formatTime } from "../lib/timeline.js";
import { button, link, provenance } from "./parts.js";

/**
 * @param {Result} result
 * @param {Actions} actions
 */
export function resultCard(result, actions) {
  const { kind, moments = [] } = result;
  const name = kind === "post" ? result.source || "Post" : result.title;
  const title = button({ class: "plain", dir: "auto", "data-key": key("view", result) }, () => actions.view(result), name);
  const about = provenance({ ...result, start: null, source: kind === "post" ? "" : result.source });
  if (kind === "quote") {
    return el(
      "li",
      { class: "card", "data-item": result.item },
      el("blockquote", { dir: "auto" }, `“${result.excerpt[0]}”`),
      el("b", { dir: "auto" }, result.speaker),
      el("p", { class: "hint byline" }, title, el("span", {}, about)),
      tools(result, actions),
    );
  }
  return el(
    "li",
    { class: "card", "data-item": result.item },
    el("h3", {}, title),
    el("p", { class: "hint byline" }, about && el("span", {}, about), ...(result.shared ?? []).map((shared) => el("span", { class: "tag" }, shared))),
    !moments.length && excerpt(result),
    ...moments.map((moment) => el("div", { class: "moment" }, excerpt(moment), tools(moment, actions))),
    !moments.length && tools(result, actions),
  );
}

/**
 * @param {Named} named
 * @param {Actions} actions
 */
export function nameCard(named, actions) {
  const { name, cue } = named;
  const source = cue?.source;
  const facts = (cue?.facts ?? []).flatMap(({ label, value }) => [el("dt", {}, label), el("dd", {}, value)]);
  return el(
    "li",
    { class: "card", "data-name": name },
    el("div", { class: "heading" }, el("h3", { dir: "auto" }, name), named.type !== "other" && el("span", { class: "tag" }, named.type)),
    cue ? el("p", { dir: "auto" }, cue.text) : el("p", { class: "hint" }, "No background is known."),
    facts.length > 0 && el("dl", {}, ...facts),
    source && el("p", { class: "hint credit" }, link(source.url, source.name) ?? source.name, source.licence && ` · ${source.licence}`),
    el(
      "div",
      { class: "tools" },
      tool("Search", name, `find ${name}`, () => actions.lookUp(named)),
      source && tool("Cite", name, `cite ${name}`, () => actions.cite({ title: name, source: source.name, url: source.url })),
      cue && tool("Add to show", name, `cue ${name}`, () => actions.addCue(cue)),
    ),
  );
}

/** @param {Result} result */
function excerpt(result) {
  return el("p", { dir: "auto" }, ...result.excerpt.map((part, at) => (at % 2 ? el("mark", {}, part) : part)));
}

/**
 * @param {Result} result
 * @param {Actions} actions
 */
function tools(result, actions) {
  const quotation = result.kind === "quote" ? `${result.speaker}: “${result.excerpt[0]}”` : undefined;
  const from = result.start == null ? "" : formatTime(result.start);
  const play = { class: "quiet play", "data-key": key("play", result), "aria-label": `Play ${from && `from ${from}`}`.trim() };
  return el(
    "div",
    { class: "tools" },
    result.media ? button(play, () => actions.view(result), icon("play"), from || "Play") : from && el("span", { class: "hint" }, link(result.url, from) ?? from),
    tool("Cite", result.title, key("cite", result), () => actions.cite(result, quotation)),
    tool("Add to show", result.title, key("cue", result), () => actions.addCue(result.cue)),
  );
}

/**
 * @param {string} label
 * @param {string} subject
 * @param {string} name
 * @param {() => void} act
 */
const tool = (label, subject, name, act) => button({ class: "quiet", "aria-label": `${label}: ${subject}`, "data-key": name }, act, label);

/**
 * @param {string} what
 * @param {Result} result
 */
const key = (what, result) => [what, result.kind, result.item, result.start, result.speaker && result.excerpt[0]].join(" ");
