// A session that runs on the server's clock: starting it early, holding it for an overrun, and nudging it.

/** @import { Session } from "../lib/session.js" */

import { byId, setText } from "../lib/dom.js";
import { formatDate, t } from "../lib/strings.js";
import { formatTime } from "../lib/timeline.js";
import { areYouSure } from "./parts.js";

/** @param {Session} session */
export function setUpSchedule(session) {
  const send = session.connection.send.bind(session.connection);
  const left = (/** @type {number} */ time) => formatTime(Math.ceil((time - session.clock.now()) / 1000));

  session.on("change", () => {
    const { schedule, ended } = session.state;
    byId("schedule").hidden = !schedule || ended;
    if (!schedule) return;
    const { starts_at, waiting, break_until } = schedule;
    const before = starts_at === null || starts_at > session.clock.now();
    let text = t("console.schedule.running");
    if (waiting) text = t("console.schedule.waiting");
    else if (break_until) text = t("console.schedule.break", { left: left(break_until) });
    else if (before && starts_at) text = t("console.schedule.before", { time: formatDate(starts_at), left: left(starts_at) });
    setText(byId("schedule-text"), text);
    setText(byId("start"), t(before ? "console.schedule.start" : "console.schedule.resume"));
    byId("start", HTMLButtonElement).disabled = !(before || waiting || break_until);
    byId("start").dataset.early = String(before && !waiting);
    byId("wait").setAttribute("aria-pressed", String(waiting));
  });

  byId("start").addEventListener("click", async () => {
    const early = byId("start").dataset.early === "true";
    if (!early || (await areYouSure(t("console.schedule.start"), t("console.schedule.start.text")))) send({ type: "start" });
  });
  byId("wait").addEventListener("click", (event) => {
    if (event.detail <= 1) send({ type: "wait", on: !session.state.schedule?.waiting });
  });
  for (const button of byId("nudges").querySelectorAll("button")) {
    button.addEventListener("click", () => send({ type: "nudge", seconds: Number(button.value) }));
  }
}
