// The sessions that this browser has started on a show, so that a teacher finds a class and its results again.

import { byId, el } from "../lib/dom.js";
import { enter, hostPage, startedSessions } from "../lib/host.js";
import { formatDate, t } from "../lib/strings.js";

/** @param {string} show */
export async function listSessions(show) {
  const memory = startedSessions(show);
  for (const { session, key } of memory.read() ?? []) {
    try {
      const { info } = await enter(session, key);
      const about = `${formatDate(info.created)} · ${t("viewers", { count: info.players })}`;
      /** @type {(page: "player" | "console", label: string) => HTMLElement} */
      const link = (page, label) =>
        el("a", { class: "button", href: hostPage(page, { session, key }), "aria-label": `${label}: ${session}` }, label);
      const words = el("p", {}, el("strong", {}, session), el("small", {}, about));
      byId("session-list").append(el("li", {}, words, link("player", t("watch.open")), link("console", t("results"))));
      byId("sessions").hidden = false;
    } catch (error) {
      const { code } = /** @type {{ code?: string }} */ (error);
      const gone = code === "unknown_session" || code === "bad_key";
      if (gone) memory.write(memory.read()?.filter((other) => other.session !== session));
    }
  }
}
