/** @import { Leader } from "./types.js" */

import { el, setChildren } from "./dom.js";
import { formatNumber, t } from "./strings.js";

/**
 * @param {HTMLElement} list
 * @returns {(leaders: Leader[], own?: Leader) => void} One's own row is marked, and added if it is not among the best.
 */
export function leaderboard(list) {
  let shown = "";
  return (leaders, own) => {
    const wanted = JSON.stringify([leaders, own]);
    if (wanted === shown) return;
    shown = wanted;
    const isOwn = (/** @type {Leader} */ leader) => own !== undefined && leader.viewer === own.viewer;
    const rows = own && !leaders.some(isOwn) ? [...leaders, own] : leaders;
    setChildren(list, ...rows.map((leader) => row(leader, isOwn(leader))));
  };
}

/**
 * @param {Leader} leader
 * @param {boolean} isOwn
 */
function row({ name, score, rank }, isOwn) {
  return el(
    "li",
    { class: score > 0 && rank <= 3 && `medal-${rank}`, "aria-current": isOwn && "true" },
    el("span", { class: "place" }, score > 0 ? formatNumber(rank) : "–"),
    el("bdi", {}, name),
    isOwn && el("span", { class: "you" }, t("you")),
    el("strong", {}, formatNumber(score)),
  );
}
