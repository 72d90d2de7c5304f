// Draws a cue as a phone shows it. Needs css/cues.css, and knows nothing of sessions.

/** @import { Cue, Locator, Picture } from "./types.js" */
/** @import { Child } from "./dom.js" */

import { el, icon, svg } from "./dom.js";
import { QuestionView } from "./question.js";
import { hasString, t } from "./strings.js";
import { isQuestion } from "./timeline.js";

/** @type {Map<string, (cue: Cue) => Child[]>} */
const BODIES = new Map([
  ["card", card],
  ["quote", quote],
  ["chapter", chapter],
  ["related", related],
]);

/** @param {Cue} cue */
export function isKnown(cue) {
  return BODIES.has(cue.kind) || isQuestion(cue);
}

/**
 * A question comes out open and unanswered; QuestionView shows its other states.
 * @param {Cue} cue
 * @returns {HTMLElement | null} Null for a kind that this release does not know.
 */
export function renderCue(cue) {
  if (isQuestion(cue)) return new QuestionView(cue).element;
  const body = BODIES.get(cue.kind);
  const attributes = { class: `cue ${cue.kind}`, "data-cue": cue.id, "data-type": cue.entity?.type };
  return body ? el("article", attributes, ...body(cue)) : null;
}

/**
 * The line that stands for a cue in a list.
 * @param {Cue} cue
 */
export function headline(cue) {
  return cue.question || cue.title || cue.text || kindName(cue);
}

/** @param {Cue} cue */
export function kindName(cue) {
  const keys = [cue.guess ? "kind.guess" : cue.kind === "card" ? `type.${cue.entity?.type}` : "", `kind.${cue.kind}`];
  const key = keys.find(hasString);
  return key ? t(key) : cue.kind;
}

/** @param {Cue} cue */
function card(cue) {
  const facts = (cue.facts ?? []).map(({ label, value }) => el("div", {}, el("dt", {}, label), el("dd", {}, value)));
  const flag = cue.flag && el("span", { class: "flag", "aria-hidden": "true" }, cue.flag);
  return [
    visual(cue),
    words(
      cue,
      el("h2", { dir: "auto" }, el("span", {}, cue.title), flag || monogram(cue)),
      paragraph(cue.text),
      facts.length > 0 && el("dl", { class: "facts" }, ...facts),
      readMore(cue.url),
    ),
  ];
}

/**
 * Initials stand in for a person's missing portrait.
 * @param {Cue} cue
 */
function monogram({ entity, image, title = "" }) {
  const [first, ...rest] = title.split(" ").flatMap((word) => word.match(/^\p{Lu}/u) ?? []);
  const wanted = entity?.type === "person" && !image && first;
  return wanted && el("span", { class: "monogram", "aria-hidden": "true" }, first, rest.pop());
}

/** @param {Cue} cue */
function quote(cue) {
  const speaker = cue.speaker && el("figcaption", { dir: "auto" }, cue.speaker);
  return [words(cue, el("figure", {}, el("blockquote", { dir: "auto" }, cue.text), speaker))];
}

/** @param {Cue} cue */
function chapter(cue) {
  return [words(cue, cue.title && el("h2", { dir: "auto" }, cue.title), paragraph(cue.text))];
}

/** @param {Cue} cue */
function related(cue) {
  const title = cue.title && el("h2", { dir: "auto" }, cue.title);
  return [visual(cue), words(cue, title, paragraph(cue.text), readMore(cue.url))];
}

/**
 * @param {Cue} cue
 * @param {Child[]} children
 */
function words(cue, ...children) {
  const credits = [
    cue.source && credit(t("source"), cue.source.name, cue.source.url, cue.source.licence),
    cue.image && credit(t("picture"), cue.image.credit, cue.image.url, cue.image.licence),
  ].filter(Boolean);
  return el(
    "div",
    { class: "words" },
    el("p", { class: "eyebrow" }, icon(cue.kind), kindName(cue)),
    ...children,
    credits.length > 0 && el("div", { class: "credits" }, ...credits),
  );
}

/**
 * @param {string} label
 * @param {string | undefined} name
 * @param {string | undefined} url
 * @param {string | undefined} licence
 */
function credit(label, name, url, licence) {
  const [first, second] = [name, licence].filter(Boolean);
  const text = first ?? (url && t("source"));
  return text && el("p", {}, `${label}: `, link(url, text) ?? text, second && ` · ${second}`);
}

/** @param {string | undefined} text */
function paragraph(text) {
  return text && el("p", { class: "text", dir: "auto" }, text);
}

/** @param {string | undefined} url */
function readMore(url) {
  const anchor = link(url, t("read_more"), icon("related"));
  anchor?.classList.add("more");
  return anchor;
}

/**
 * @param {string | undefined} url
 * @param {Child[]} children
 */
function link(url, ...children) {
  if (!url || !/^https?:\/\//i.test(url)) return null;
  return el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, ...children);
}

/** @param {Cue} cue */
function visual(cue) {
  const parts = [cue.image && picture(cue.image), cue.map && locator(cue.map, cue.title ?? "")];
  return parts.some(Boolean) && el("div", { class: "visual" }, ...parts);
}

/** @param {Picture} image */
function picture({ src, alt = "" }) {
  // A portrait or a diagram is shown whole, over a blurred copy that fills the frame.
  const layers = () => [el("img", { class: "blur", src, alt: "" }), el("img", { src, alt })];
  return /^data:image\//.test(src) && el("div", { class: "picture" }, ...layers());
}

/**
 * @param {Locator} map
 * @param {string} name
 */
function locator({ width, height, land, shape, point }, name) {
  const radius = Math.max(width, height) / 60;
  const marker = point && { cx: point[0], cy: point[1] };
  return svg(
    "svg",
    { class: "map", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": t("map_of", { name }) },
    svg("path", { class: "land", d: land }),
    shape && svg("path", { class: "shape", d: shape }),
    marker && svg("circle", { class: "halo", ...marker, r: radius * 2.8 }),
    marker && svg("circle", { class: "point", ...marker, r: radius }),
  );
}
