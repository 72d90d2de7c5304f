// What a viewer sees once they have joined, on a phone or under the video of /watch.

/** @import { Cue } from "../lib/types.js" */
/** @import { Viewer } from "./viewer.js" */

import { countdown } from "../lib/countdown.js";
import { isKnown } from "../lib/cues.js";
import { byId, keyedList, setText } from "../lib/dom.js";
import { explain, formatNumber, t } from "../lib/strings.js";
import { isQuestion } from "../lib/timeline.js";
import { keepAwake } from "../lib/wake.js";
import { currentCues } from "./current.js";
import { finalScreen } from "./final.js";
import { setUpGlossary } from "./glossary.js";
import { setUpForgetting, setUpRenaming } from "./name.js";
import { foldedView } from "./views.js";

const MAX_EARLIER = 100;
const SHORTEST_PAUSE_MS = 600;

/** @param {Viewer} viewer */
export function showGame(viewer) {
  const { session } = viewer;
  const letSleep = keepAwake();
  const showCurrent = currentCues(viewer);
  const showFinal = finalScreen(viewer);
  const showEarlier = keyedList(byId("earlier"), (/** @type {Cue} */ cue) => foldedView(cue, viewer));
  const timers = { status: 0, countdown: 0 };
  /** A page that opens on the dark stage leaves it while the show runs. */
  const staged = document.body.classList.contains("stage");
  /** @type {{ lag?: Promise<void>, season?: Promise<void> }} */
  const extras = {};

  setUpRenaming(viewer);
  setUpForgetting(viewer);
  setUpGlossary(viewer);
  for (const button of document.querySelectorAll("[data-closes]")) {
    button.addEventListener("click", () => button.closest("dialog")?.close());
  }
  session.on("change", render);
  session.on("welcome", loadExtras);
  session.on("drop", () => {
    if (session.connection.reason !== "unknown_token") return;
    // A code may be used again for a new show, and a token left from the old one is of no use to anyone.
    viewer.dropToken();
    if (!session.welcomed) location.reload();
  });
  render();

  function loadExtras() {
    if (session.options.max_lag) extras.lag ??= import("./lag.js").then(({ setUpLag }) => setUpLag(viewer));
    if (viewer.series) extras.season ??= import("./season.js").then(({ setUpSeason }) => setUpSeason(viewer));
  }

  function render() {
    const stopped = viewer.forgotten || session.condition === "stopped";
    const playing = session.welcomed && !stopped;
    const current = playing ? session.current().filter(isKnown) : [];
    const over = playing && viewer.recap !== undefined && current.length === 0;
    const earlier = playing && !over ? earlierCues(current) : [];

    showStop(viewer.forgotten ? "forgotten" : stopped ? session.connection.reason : null);
    for (const id of ["me", "tools", "forget"]) byId(id).hidden = !playing;
    byId("history").hidden = earlier.length === 0;
    byId("idle").hidden = !playing || over || current.length > 0;
    if (staged) document.body.classList.toggle("stage", !playing || (session.inLobby && current.length === 0));
    document.body.classList.toggle("asking", current.some(isQuestion));
    renderHeader();
    renderIdle();
    showFinal(over);
    showCurrent(current);
    for (const view of showEarlier(earlier).values()) view.update();
    if (over || stopped) letSleep();
  }

  /** @param {Cue[]} current */
  function earlierCues(current) {
    // A question that was jumped over may yet be asked.
    const listed = (/** @type {Cue} */ cue) => isKnown(cue) && (!isQuestion(cue) || session.reveals.has(cue.id));
    const closedEarly = session.cuesThatAre("showing").filter(isQuestion);
    const past = [...closedEarly, ...session.cuesThatAre("past")];
    return past.filter((cue) => listed(cue) && !current.includes(cue)).slice(0, MAX_EARLIER);
  }

  function renderIdle() {
    const { ended, schedule } = session.state;
    const { inLobby } = session;
    const wait = countdown(session);
    let [title, text] = [t(inLobby ? "idle.ready" : "idle.watching"), t("idle.text")];
    if (ended) [title, text] = [t("idle.ended"), t("idle.final")];
    else if (wait?.clock) title = wait.text;
    else if (wait) text = wait.text;
    else if (inLobby && schedule) text = t("idle.late");
    else if (inLobby && session.timeline.host && !session.options.self_paced) text = t("idle.lobby");
    setText(byId("show"), session.title);
    setText(byId("idle-title"), title);
    setText(byId("idle-text"), text);
    byId("signal").hidden = !!wait?.clock;
    byId("countdown").hidden = !wait?.clock;
    setText(byId("countdown"), wait?.clock ?? "");
    // A cue stays up through a break, and takes the place of all that.
    byId("back-in").hidden = !(wait?.clock && session.condition === "break" && byId("idle").hidden);
    setText(byId("back-in"), wait?.clock ? `${wait.text} ${wait.clock}` : "");
    clearTimeout(timers.countdown);
    if (wait) timers.countdown = setTimeout(renderIdle, wait.changesIn);
  }

  function renderHeader() {
    byId("rename", HTMLButtonElement).disabled = !!session.options.nicknames || session.state.ended;
    setText(byId("name"), viewer.name);
    setText(byId("score"), formatNumber(viewer.score));
    setText(byId("rank"), viewer.score > 0 ? formatNumber(viewer.rank) : "–");

    // Every seek stops the timeline for a moment, which is not worth a word.
    if (session.condition === "paused" && byId("status").dataset.status === "live") {
      timers.status ||= setTimeout(renderStatus, SHORTEST_PAUSE_MS);
    } else {
      renderStatus();
    }
  }

  function renderStatus() {
    clearTimeout(timers.status);
    timers.status = 0;
    showStatus(viewer.forgotten ? "stopped" : session.condition);
  }
}

/**
 * @param {string} condition Or "" for none.
 * @param {string} [detail] Why, for a page that has nothing else to show.
 */
export function showStatus(condition, detail = "") {
  const status = byId("status");
  status.hidden = !condition;
  status.dataset.status = condition;
  setText(status, condition && t(`status.${condition}`));
  setText(byId("trouble"), detail);
}

/**
 * @param {string | null} reason Why the viewer is not in the show, or null if they are.
 * @param {string} [series] Its title.
 */
export function showStop(reason, series) {
  byId("stopped").hidden = reason === null;
  if (reason === null) return;
  const offAir = reason === "off_air"; // Nothing is wrong.
  showStatus(offAir ? "" : "stopped");
  setText(byId("stopped-title"), offAir ? series || t("home.title") : t("stop.title"));
  setText(byId("stopped-text"), explain(reason));
  setText(byId("retry"), t(reason === "forgotten" || reason === "unknown_token" ? "join_again" : "try_again"));
  byId("retry").onclick = () => location.reload();
}
