/** @import { Host } from "../lib/host.js" */
/** @import { Session } from "../lib/session.js" */

import { byId, el, keyedList, setText } from "../lib/dom.js";
import { formatNumber, t } from "../lib/strings.js";
import { areYouSure, rowButton } from "./parts.js";

const SOON_MS = 250;
const REFRESH_MS = 3000;

/**
 * Lists the viewers, and removes them.
 * @param {Host} host
 * @param {Session} session
 */
export function setUpAudience(host, session) {
  const search = byId("search", HTMLInputElement);
  let timer = 0;
  let latest = 0;
  const show = keyedList(byId("audience"), (/** @type {string} */ viewer) => {
    const [name, score] = [el("bdi", { class: "about" }), el("strong")];
    const remove = rowButton(t("console.remove"), "", async () => {
      const consequence = t("console.remove.text", { name: name.textContent ?? "" });
      if (!(await areYouSure(t("console.remove.ask"), consequence))) return false;
      loadIn(SOON_MS);
      return session.connection.send({ type: "remove", viewer });
    });
    return { element: el("li", { "data-viewer": viewer }, name, score, remove), name, score, remove };
  });

  /** @param {number} wait */
  function loadIn(wait) {
    clearTimeout(timer);
    // While the server is away the status line says so, and the list stays as it was.
    timer = setTimeout(() => load().catch(() => {}), wait);
  }

  async function load() {
    // No message tells of a new name, so the list is asked for again and again.
    if (session.connection.state !== "stopped") loadIn(REFRESH_MS);
    const asked = ++latest;
    /** @type {{ viewers: { viewer: string, name: string, score: number }[], more: boolean }} */
    const { viewers, more } = await (
      await host.call(`/viewers?${new URLSearchParams({ name: search.value.trim() })}`)
    ).json();
    if (asked !== latest) return;
    const rows = [...show(viewers.map(({ viewer }) => viewer)).values()];
    viewers.forEach(({ name, score }, index) => {
      setText(rows[index].name, name);
      setText(rows[index].score, formatNumber(score));
      rows[index].remove.setAttribute("aria-label", `${t("console.remove")}: ${name}`);
    });
    byId("more").hidden = !more;
  }

  session.on("welcome", () => loadIn(0));
  session.on("leaderboard", () => loadIn(SOON_MS));
  search.addEventListener("input", () => loadIn(SOON_MS));
}
