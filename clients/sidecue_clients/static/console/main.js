/** @import { Host } from "../lib/host.js" */

import { ROOT } from "../lib/address.js";
import { byId, el, setText } from "../lib/dom.js";
import { flashNotice, hostPage, showNotice, signIn } from "../lib/host.js";
import { leaderboard } from "../lib/leaderboard.js";
import { Session } from "../lib/session.js";
import { explain, formatNumber, t } from "../lib/strings.js";
import { formatTime } from "../lib/timeline.js";
import { setUpAudience } from "./audience.js";
import { setUpCompose } from "./compose.js";
import { setUpCues } from "./cues.js";
import { areYouSure } from "./parts.js";
import { setUpProposals } from "./proposals.js";
import { setUpSchedule } from "./schedule.js";

/** @param {Host} host */
function main(host) {
  const { info } = host;
  const session = new Session(ROOT, info.session, () => ({ role: "console", key: host.key }));
  const send = session.connection.send.bind(session.connection);
  const showLeaders = leaderboard(byId("leaders"));
  const delay = byId("delay", HTMLInputElement);
  const report = (/** @type {unknown} */ problem) => flashNotice(explain(problem));

  setText(byId("title"), info.show?.title || t("console"));
  setText(byId("code"), info.options.series ?? info.session);
  byId("player", HTMLAnchorElement).href = hostPage("player", info);
  byId("compose").hidden = byId("approval").hidden = info.private;
  byId("desk").hidden = byId("layout").hidden = false;

  setUpCues(host, session, report);
  setUpProposals(session);
  setUpCompose(session);
  setUpSchedule(session);
  setUpAudience(host, session);

  session.on("change", render);
  session.on("error", report);
  for (const type of ["welcome", "state"]) {
    session.on(type, () => document.activeElement === delay || (delay.value = String(session.state.delay)));
  }
  setInterval(() => session.refresh(), 500);
  render();

  // A double click would switch these on and off again.
  byId("hold").addEventListener("click", ({ detail }) => detail > 1 || send({ type: "hold", on: !session.state.held }));
  byId("lock").addEventListener("click", ({ detail }) => detail > 1 || send({ type: "lock", on: !session.state.locked }));
  byId("end").addEventListener("click", async () => {
    if (await areYouSure(t("console.end"), t("console.end.text"))) send({ type: "end" });
  });
  byId("delay-form").addEventListener("submit", (event) => {
    event.preventDefault();
    send({ type: "delay", seconds: delay.valueAsNumber });
  });
  byId("delete").addEventListener("click", () => deleteSession().catch(report));
  for (const button of document.querySelectorAll("button")) {
    const { download: path, name } = button.dataset;
    if (path) button.addEventListener("click", () => download(path, `${info.session}-${name}`).catch(report));
  }

  function render() {
    const { condition, state } = session;
    byId("status").dataset.status = condition;
    setText(byId("status"), t(`status.${condition}`));
    setText(byId("viewers"), formatNumber(session.status.viewers));
    setText(byId("position"), formatTime(session.position));
    byId("hold").setAttribute("aria-pressed", String(state.held));
    byId("lock").setAttribute("aria-pressed", String(state.locked));
    showLeaders(session.leaderboard);
    for (const controls of document.querySelectorAll("[data-needs-session]")) {
      controls.toggleAttribute("disabled", session.connection.state !== "online" || state.ended);
    }
    byId("audience-controls").toggleAttribute("disabled", session.connection.state !== "online");
    document.body.classList.toggle("ended", state.ended);
    if (condition === "stopped") showNotice(explain(session.connection.reason));
  }

  /**
   * A link cannot carry the key, so the file is fetched and saved from memory.
   * @param {string} path
   * @param {string} name
   */
  async function download(path, name) {
    const href = URL.createObjectURL(await (await host.call(path)).blob());
    el("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async function deleteSession() {
    if (!(await areYouSure(t("console.delete"), t("console.delete.text")))) return;
    await host.call("", "DELETE");
    session.close();
    location.assign(ROOT.href);
  }
}

signIn().then(main);
