// The transport bar. It is our own so that it serves the caption clock too, and stays in full screen.

/** @import { Driver } from "../lib/driver.js" */
/** @import { Session } from "../lib/session.js" */
/** @import { Screen } from "./screen.js" */

import { byId, el, icon, setChildren, setText } from "../lib/dom.js";
import { flashNotice } from "../lib/host.js";
import { t } from "../lib/strings.js";
import { formatTime, isQuestion } from "../lib/timeline.js";

const LEAD_IN_SECONDS = 2;
const ARROW_SECONDS = 5;

/**
 * @param {Screen} screen
 * @param {Driver} driver
 * @param {Session} session
 */
export function setUpControls({ media, cues, subtitles }, driver, session) {
  const { first, last } = driver;
  const starts = cues.flatMap(({ start = 0 }) => (start >= first && start < last ? [start] : []));
  const slider = byId("seek", HTMLInputElement);
  const speed = byId("speed", HTMLSelectElement);
  let dragging = false;

  const share = (/** @type {number} */ time) => `${((time - first) / (last - first)) * 100}%`;
  const nextStart = () => starts.find((start) => start > media.currentTime + LEAD_IN_SECONDS + 0.5);
  const toggle = () => session.state.barred || session.state.schedule || driver.toggle();

  /** @param {number} time */
  function seek(time) {
    driver.endReplay();
    media.currentTime = Math.min(Math.max(time, first), driver.reach);
    if (Math.min(time, last) > driver.reach) flashNotice(t("no_skipping"));
  }

  function drawPosition() {
    if (!dragging) slider.value = String(media.currentTime);
    const time = dragging ? slider.valueAsNumber : media.currentTime;
    const text = Number.isFinite(last) ? `${formatTime(time)} / ${formatTime(last)}` : formatTime(time);
    setText(byId("time"), text);
    // A screen reader would read out a focused slider at every change.
    if (media.paused || document.activeElement !== slider) slider.setAttribute("aria-valuetext", text);
    byId("track").style.setProperty("--played", share(time));
    byId("next").setAttribute("aria-disabled", String(nextStart() === undefined));
  }

  function drawPlaying() {
    const action = driver.playing ? "pause" : "play";
    if (byId("play").title === t(action)) return;
    setChildren(byId("play"), icon(action));
    label(byId("play"), t(action));
    byId("screen").classList.toggle("paused", !driver.playing);
  }

  slider.min = String(first);
  slider.max = String(last);
  byId("track").hidden = !Number.isFinite(last);
  for (const cue of cues) {
    if (cue.start === undefined || cue.start < first || cue.start >= last) continue;
    const mark = byId("marks").appendChild(el("span", { class: isQuestion(cue) && "asks" }));
    mark.style.left = share(cue.start);
  }
  // The video moves when the thumb is let go, so that a drag passes over questions without using them up.
  slider.addEventListener("input", () => {
    dragging = true;
    drawPosition();
  });
  slider.addEventListener("change", () => {
    dragging = false;
    seek(slider.valueAsNumber);
  });
  slider.addEventListener("keydown", (event) => {
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!direction || event.altKey) return;
    event.preventDefault();
    seek(media.currentTime + direction * (event.shiftKey ? 0.2 : ARROW_SECONDS));
    slider.setAttribute("aria-valuetext", formatTime(media.currentTime));
  });

  byId("play").addEventListener("click", toggle);
  byId("picture").addEventListener("click", toggle);
  document.addEventListener("keydown", (event) => {
    if (event.key !== " " || (event.target !== document.body && event.target !== slider)) return;
    event.preventDefault();
    toggle();
  });
  byId("next").hidden = starts.length === 0 || !!session.options.no_skipping;
  byId("next").addEventListener("click", () => {
    const start = nextStart();
    if (start !== undefined) seek(start - LEAD_IN_SECONDS);
  });
  speed.addEventListener("change", () => (media.playbackRate = Number(speed.value)));
  media.addEventListener("ratechange", () => (speed.value = String(driver.rate)));

  if (subtitles) switchButton("subtitles", (on) => (subtitles.mode = on ? "showing" : "hidden"));
  if (media instanceof HTMLMediaElement) switchButton("sound", (on) => (media.muted = !on));
  byId("full").hidden = !document.fullscreenEnabled;
  byId("full").addEventListener("click", () => {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  });

  for (const type of ["timeupdate", "seeking"]) media.addEventListener(type, drawPosition);
  for (const type of ["play", "pause"]) media.addEventListener(type, drawPlaying);
  session.on("change", drawPlaying);
  drawPosition();
  drawPlaying();
  byId("controls").hidden = false;
}

/**
 * @param {HTMLElement} button
 * @param {string} text
 */
function label(button, text) {
  button.setAttribute("aria-label", text);
  button.title = text;
}

/**
 * @param {string} id
 * @param {(on: boolean) => void} set
 */
function switchButton(id, set) {
  const button = byId(id);
  button.hidden = false;
  button.addEventListener("click", () => {
    const on = button.getAttribute("aria-pressed") !== "true";
    button.setAttribute("aria-pressed", String(on));
    set(on);
  });
}
