// The places that the results mention, on a map that closes in on them.

/** @import { Narrowing, Place } from "./types.js" */
/** @typedef {{ left: number, right: number, top: number, bottom: number }} Box */

import { svg } from "../lib/dom.js";
import { choice, most } from "./panels.js";

const [WIDTH, HEIGHT] = [300, 220];
const LEAST_DEGREES = 16;
/** A degree of longitude is drawn this much shorter than one of latitude, which suits the middle latitudes. */
const SQUEEZE = 0.85;
const LETTER = 6.4;

/**
 * @param {Place[]} places The most mentioned first.
 * @param {string} land Path data in degrees.
 * @param {Narrowing} search
 */
export function map(places, land, search) {
  if (!places.length) return null;
  const [x, across] = extent(places.map((place) => place.longitude * SQUEEZE));
  const [y, down] = extent(places.map((place) => -place.latitude));
  const scale = Math.min((WIDTH - 50) / across, (HEIGHT - 40) / down);
  const [left, top] = [WIDTH / 2 - x * scale, HEIGHT / 2 - y * scale];
  const dots = places.map((place) => ({
    place,
    cx: left + place.longitude * SQUEEZE * scale,
    cy: top - place.latitude * scale,
    r: 2 + 3.5 * Math.sqrt(place.count / most(places)),
  }));
  const taken = dots.map(({ cx, cy, r }) => ({ left: cx - r, right: cx + r, top: cy - r, bottom: cy + r }));
  const markers = dots.map(({ place, cx, cy, r }) => {
    const width = place.label.length * LETTER;
    const corners = [[cx + r + 3, cy - 6], [cx - r - 3 - width, cy - 6], [cx - width / 2, cy - r - 14], [cx - width / 2, cy + r + 2]];
    const box = corners.map(([left, top]) => ({ left, top, right: left + width, bottom: top + 12 })).find((box) => isFree(box, taken));
    if (box) taken.push(box);
    const label = box && svg("text", { x: box.left + width / 2, y: box.bottom - 2 }, place.label);
    return choice("g", "entity", place, search, "place", svg("circle", { cx, cy, r }), label);
  });
  const ground = svg("path", { class: "land", d: land, transform: `translate(${left} ${top}) scale(${scale * SQUEEZE} ${scale})` });
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": "Map" }, ground, ...markers);
}

/**
 * The middle and the length.
 * @param {number[]} degrees
 */
function extent(degrees) {
  const [least, greatest] = [Math.min(...degrees), Math.max(...degrees)];
  return [(least + greatest) / 2, Math.max(greatest - least, LEAST_DEGREES)];
}

/**
 * @param {Box} box
 * @param {Box[]} taken
 */
function isFree(box, taken) {
  const inside = box.left >= 0 && box.right <= WIDTH && box.top >= 0 && box.bottom <= HEIGHT;
  return inside && taken.every((one) => box.left >= one.right || box.right <= one.left || box.top >= one.bottom || box.bottom <= one.top);
}
