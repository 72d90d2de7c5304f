/** @import { Leader } from "./types.js" */

import { el } from "./dom.js";
import { formatNumber } from "./strings.js";

/**
 * @param {HTMLElement} list
 * @returns {(leaders: Leader[]) => void}
 */
export function leaderboard(list) {
  /** @type {Leader[] | undefined} */
  let shown;
  return (leaders) => {
    if (leaders === shown) return;
    shown = leaders;
    const rows = leaders.map(({ name, score, rank }) =>
      el(
        "li",
        { class: rank === 1 && score > 0 && "first" },
        el("span", { class: "place" }, formatNumber(rank)),
        el("bdi", {}, name),
        el("strong", {}, formatNumber(score)),
      ),
    );
    list.replaceChildren(...rows);
  };
}
