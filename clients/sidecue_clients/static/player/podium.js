// The end of the show: the podium, the results and playing again.

/** @import { Host } from "../lib/host.js" */
/** @import { Session } from "../lib/session.js" */
/** @import { Leader } from "../lib/types.js" */

import { byId, el, setChildren, setText } from "../lib/dom.js";
import { flashNotice, hostPage } from "../lib/host.js";
import { leaderboard } from "../lib/leaderboard.js";
import { explain, formatNumber, t } from "../lib/strings.js";

const STEPS = 3;
const LONGEST_LEADERBOARD = 10;

/**
 * @param {Session} session
 * @param {Host} host
 */
export function setUpPodium(session, host) {
  const showOthers = leaderboard(byId("others"));
  const again = byId("again", HTMLButtonElement);
  let shown = "";

  session.on("change", () => {
    const leaders = session.leaderboard.filter(({ score }) => score > 0);
    const wanted = JSON.stringify([leaders, session.players, session.state.ended]);
    if (!session.state.ended || wanted === shown) return;
    shown = wanted;
    const ranks = [...new Set(leaders.map(({ rank }) => rank))].filter((rank) => rank <= STEPS);
    setChildren(byId("steps"), ...ranks.map((rank) => step(rank, leaders, session.players)));
    showOthers(leaders.filter(({ rank }) => rank > STEPS));
    const played = session.players > 0 && [...session.reveals.values()].some(({ right }) => right != null);
    setText(byId("podium-title"), t(leaders.length > 0 ? "final.scores" : "idle.ended"));
    setText(
      byId("podium-text"),
      leaders.length > 0 ? t("viewers", { count: session.players }) : t(played ? "final.nobody" : "idle.final"),
    );
  });

  byId("results", HTMLAnchorElement).href = hostPage("console", host.info);
  again.addEventListener("click", async () => {
    again.disabled = true;
    try {
      const { session, host_key } = await (await host.call("/again", "POST")).json();
      location.assign(hostPage("player", { session, key: host_key }));
    } catch (error) {
      flashNotice(explain(error));
      again.disabled = false;
    }
  });
}

/**
 * Viewers who tie share a step.
 * @param {number} rank
 * @param {Leader[]} leaders
 * @param {number} players
 */
function step(rank, leaders, players) {
  const tied = leaders.filter((leader) => leader.rank === rank);
  // A tie that reaches the leaderboard's last row may go on beyond it.
  const isCut = leaders[LONGEST_LEADERBOARD - 1]?.rank === rank;
  return el(
    "li",
    { class: `medal-${rank} ${tied.length > 1 ? "tied" : ""}` },
    el(
      "div",
      { class: "names" },
      ...tied.map(({ name }) => el("bdi", {}, name)),
      isCut && players > LONGEST_LEADERBOARD && el("span", {}, t("and_others")),
    ),
    el("div", { class: "block" }, el("strong", {}, formatNumber(rank)), t("points", { count: tied[0].score })),
  );
}
