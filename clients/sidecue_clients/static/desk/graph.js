// Entities on a ring, with a line between two that the same results mention.

/** @import { Count, Narrowing } from "./types.js" */

import { svg } from "../lib/dom.js";
import { choice, most } from "./panels.js";
import { count } from "./parts.js";

const [WIDTH, HEIGHT] = [300, 220];
const LONGEST_LABEL = 12;

/**
 * @param {Count[]} nodes
 * @param {[number, number, number][]} links Two indexes of nodes, and how many results have both.
 * @param {Narrowing} search
 */
export function graph(nodes, links, search) {
  if (!nodes.length) return null;
  const order = ring(nodes.length, links);
  const points = nodes.map((_, at) => {
    const angle = (2 * Math.PI * order.indexOf(at)) / nodes.length;
    const [east, south] = nodes.length > 1 ? [Math.sin(angle), -Math.cos(angle)] : [0, 0];
    return { x: WIDTH / 2 + 60 * east, y: HEIGHT / 2 + 84 * south, east, south };
  });
  const strongest = Math.max(2, ...links.map(([, , both]) => both));
  const lines = links.map(([from, to, both]) => {
    const ends = { x1: points[from].x, y1: points[from].y, x2: points[to].x, y2: points[to].y };
    const share = both / strongest;
    const line = svg(
      "g",
      { class: "link" },
      svg("title", {}, `${nodes[from].label} and ${nodes[to].label}, ${count(both, "result")}`),
      svg("line", { ...ends, class: "reach" }),
      svg("line", { ...ends, "stroke-width": 0.4 + 3 * share ** 2, opacity: 0.2 + 0.7 * share }),
    );
    line.addEventListener("click", () => search.toggle(...[from, to].map((at) => ({ facet: "entity", ...nodes[at] }))));
    return line;
  });
  const dots = nodes.map((node, at) => {
    const { x, y, east, south } = points[at];
    const r = 3 + 5 * Math.sqrt(node.count / most(nodes));
    const side = Math.abs(east) < 0.1 ? 0 : Math.sign(east);
    const place = { x: x + side * (r + 4), y: y + 4 + (side ? 0 : (south > 0 ? 1 : -1) * (r + 9)), class: ["west", "", "east"][side + 1] };
    const label = node.label.length > LONGEST_LABEL ? `${node.label.slice(0, LONGEST_LABEL - 1)}…` : node.label;
    const dot = choice("g", "entity", node, search, "node", svg("circle", { cx: x, cy: y, r }), svg("text", place, label));
    const beside = links.filter((link) => link[0] === at || link[1] === at).map(([from, to]) => nodes[from + to - at].label);
    if (beside.length) dot.setAttribute("aria-description", `Mentioned with ${beside.join(", ")}`);
    return dot;
  });
  const drawn = svg("g", { "aria-hidden": "true" }, ...lines);
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": "Graph" }, drawn, ...dots);
}

/**
 * Each node is followed by the one that it is most often with, so that few lines cross.
 * @param {number} size
 * @param {[number, number, number][]} links
 */
function ring(size, links) {
  const order = [0];
  const left = Array.from({ length: size - 1 }, (_, at) => at + 1);
  while (left.length) {
    const last = order[order.length - 1];
    const pulls = left.map((at) => links.find(([from, to]) => from === Math.min(at, last) && to === Math.max(at, last))?.[2] ?? 0);
    order.push(...left.splice(pulls.indexOf(Math.max(...pulls)), 1));
  }
  return order;
}
