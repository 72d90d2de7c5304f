/** @import { Cue } from "../lib/types.js" */

import { pageSubject } from "../lib/address.js";
import { headline, isKnown, kindName } from "../lib/cues.js";
import { byId, keyedList, setText } from "../lib/dom.js";
import { leaderboard } from "../lib/leaderboard.js";
import { speak } from "../lib/speak.js";
import { formatNumber, hasString, t } from "../lib/strings.js";
import { isQuestion } from "../lib/timeline.js";
import { keepAwake } from "../lib/wake.js";
import { Viewer } from "./viewer.js";
import { foldedView, fullView, questionState } from "./views.js";

const MAX_EARLIER = 100;
const SHORTEST_PAUSE_MS = 600;

const viewer = new Viewer(pageSubject());
const { session } = viewer;
const letSleep = keepAwake();
const dialog = byId("name-dialog", HTMLDialogElement);
const showLeaders = leaderboard(byId("leaders"));
const showEarlier = keyedList(byId("earlier"), (/** @type {Cue} */ cue) => foldedView(cue, viewer));
const showCurrent = keyedList(byId("now"), (/** @type {Cue} */ cue) => {
  const view = fullView(cue, viewer);
  queueMicrotask(() => introduce(cue, view.heading));
  return view;
});
let statusTimer = 0;

session.on("change", render);
session.on("ack", () => speak(t("locked_in")));
session.on("reveal", ({ cue: id, answer, explanation }) => {
  const cue = session.cues.get(id);
  if (!cue) return;
  const right = answer != null && t("answer_was", { answer: cue.options?.[answer] ?? "" });
  const standing = `${t("score")}: ${viewer.score}. ${t("rank")}: ${viewer.rank}.`;
  speak(questionState(cue, viewer).note, right, explanation, right && standing);
});

byId("retry").addEventListener("click", () => viewer.rejoin());
byId("name-cancel").addEventListener("click", () => dialog.close());
byId("rename").addEventListener("click", () => {
  const input = byId("new-name", HTMLInputElement);
  input.value = viewer.name;
  setText(byId("name-problem"), "");
  dialog.showModal();
  input.select();
});
byId("name-form").addEventListener("submit", (event) => {
  if (viewer.rename(byId("new-name", HTMLInputElement).value)) return;
  event.preventDefault();
  setText(byId("name-problem"), t("status.offline"));
});

function render() {
  const { condition } = session;
  const stopped = condition === "stopped";
  const current = stopped ? [] : session.current().filter(isKnown);
  const earlier = stopped ? [] : earlierCues(current);
  for (const view of showCurrent(current).values()) view.update();
  for (const view of showEarlier(earlier).values()) view.update();
  byId("history").hidden = earlier.length === 0;
  byId("idle").hidden = stopped || !session.welcomed || current.length > 0;
  byId("stopped").hidden = !stopped;

  if (stopped) {
    const key = `stop.${session.connection.reason}`;
    setText(byId("stopped-text"), t(hasString(key) ? key : "stop.other"));
  }
  renderIdle(earlier.length > 0);
  renderHeader();
  if (condition === "ended") letSleep();
}

/** @param {Cue[]} current */
function earlierCues(current) {
  // A question that was jumped over may yet be asked.
  const listed = (/** @type {Cue} */ cue) => isKnown(cue) && (!isQuestion(cue) || session.reveals.has(cue.id));
  const past = session.cuesThatAre("past").filter((cue) => listed(cue) && !current.includes(cue));
  return past.slice(0, MAX_EARLIER);
}

/** @param {boolean} begun */
function renderIdle(begun) {
  const { ended } = session.state;
  setText(byId("idle-title"), t(ended ? "idle.ended" : begun ? "idle.watching" : "idle.ready"));
  setText(byId("idle-text"), t(ended ? "idle.final" : "idle.text"));
  byId("final").hidden = !ended || session.leaderboard.length === 0;
  showLeaders(session.leaderboard);
}

function renderHeader() {
  const { condition } = session;
  byId("me").hidden = !session.welcomed || condition === "stopped";
  byId("rename", HTMLButtonElement).disabled = !!session.options.nicknames || session.state.ended;
  setText(byId("show"), session.title);
  setText(byId("name"), viewer.name);
  setText(byId("score"), formatNumber(viewer.score));
  // Before any quiz is marked, everyone is first.
  const ranked = [...session.reveals.values()].some((reveal) => reveal.answer != null);
  setText(byId("rank"), ranked ? formatNumber(viewer.rank) : "–");

  // Every seek stops the timeline for a moment, which is not worth a word.
  if (condition === "paused" && byId("status").dataset.status === "live") {
    statusTimer ||= setTimeout(renderStatus, SHORTEST_PAUSE_MS);
  } else {
    renderStatus();
  }
}

function renderStatus() {
  clearTimeout(statusTimer);
  statusTimer = 0;
  const status = byId("status");
  status.dataset.status = session.condition;
  setText(status, t(`status.${session.condition}`));
}

/**
 * A question runs against the clock, so it takes the focus. Other cues leave the reader where they are.
 * @param {Cue} cue
 * @param {HTMLElement | undefined} heading
 */
function introduce(cue, heading) {
  const asked = heading && session.isOpen(cue);
  if (asked) window.scrollTo(0, 0);
  if (asked && document.hasFocus() && !dialog.open) heading.focus({ preventScroll: true });
  else speak(`${kindName(cue)}:`, headline(cue));
}
