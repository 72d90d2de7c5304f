// A series on the phone: the season's standings, and a team that friends join by its link.

/** @import { Leader } from "../lib/types.js" */
/** @import { Viewer } from "./viewer.js" */

import { ROOT } from "../lib/address.js";
import { confirmed } from "../lib/confirm.js";
import { byId, setText } from "../lib/dom.js";
import { leaderboard } from "../lib/leaderboard.js";
import { explain, t } from "../lib/strings.js";

/** @typedef {{ team: string, name: string, score: number, members: Leader[] }} Team */
/** @typedef {Leader & { players: number, top: Leader[], leaders: string[], team: Team | null }} Season */

/** @param {Viewer} viewer One who is in a series. */
export function setUpSeason(viewer) {
  const dialog = byId("season", HTMLDialogElement);
  const link = byId("team-link", HTMLInputElement);
  const showLeaders = leaderboard(byId("season-leaders"));
  const showMembers = leaderboard(byId("members"));

  /**
   * @param {string} path
   * @param {object} [json] Makes it a change.
   * @returns {Promise<Season | undefined>}
   */
  async function load(path, json) {
    try {
      const season = await (await viewer.call(path, json && { method: "PUT", json })).json();
      setText(byId("season-problem"), "");
      render(season);
      return season;
    } catch (error) {
      const full = /** @type {{ code?: string }} */ (error).code === "full";
      setText(byId("season-problem"), full ? t("team.full") : explain(error));
    }
  }

  /** @param {Season} season */
  function render({ name, score, rank, players, top, leaders, team }) {
    const own = { viewer: viewer.id, name, score, rank };
    const best = top.map((leader, index) => ({ ...leader, viewer: leaders[index] }));
    showLeaders(best, own);
    setText(byId("season-rank"), score > 0 ? `${t("rank")}: ${t("final.place", { rank, count: players })}` : "");
    byId("team").hidden = !team;
    byId("team-form").hidden = !!team;
    if (!team) return;
    setText(byId("team-title"), `${team.name} · ${t("points", { count: team.score })}`);
    showMembers(team.members, own);
    const page = `join/${encodeURIComponent(viewer.series?.series ?? "")}?${new URLSearchParams({ team: team.team })}`;
    link.value = new URL(page, document.documentElement.dataset.publicUrl || ROOT).href;
  }

  /** @param {string} team */
  async function acceptInvitation(team) {
    const own = (await load("me"))?.team;
    const words = { title: t("team.switch"), text: t("team.switch.text", { name: own?.name ?? "" }) };
    const wanted = !own || (own.team !== team && (await confirmed({ ...words, action: t("team.switch") })));
    if (wanted) await load("me/team", { team });
    const address = new URL(location.href);
    address.searchParams.delete("team");
    history.replaceState(null, "", address.href);
    if (!document.body.classList.contains("asking")) dialog.showModal();
  }

  /** Without HTTPS a browser neither shares nor copies, and the link is left selected. */
  async function share() {
    link.select();
    if (navigator.share) return navigator.share({ url: link.value });
    await navigator.clipboard.writeText(link.value);
    setText(byId("team-copied"), t("team.copied"));
  }

  setText(byId("season-title"), viewer.series?.title || t("season"));
  byId("open-season").hidden = false;
  byId("open-season").addEventListener("click", () => {
    dialog.showModal();
    load("me");
  });
  byId("team-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const fields = byId("team-fields", HTMLFieldSetElement);
    fields.disabled = true;
    await load("me/team", { name: byId("team-name", HTMLInputElement).value.trim() });
    fields.disabled = false;
  });
  byId("team-leave").addEventListener("click", () => load("me/team", {}));
  byId("team-share").addEventListener("click", () => share().catch(() => {}));
  const invitedTo = new URLSearchParams(location.search).get("team");
  if (invitedTo) acceptInvitation(invitedTo);
}
