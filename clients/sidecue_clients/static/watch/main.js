// The way into an open show: alone on this screen, with phones, or with a class.

/** @import { Options, Show } from "../lib/types.js" */

import { pageSubject, ROOT } from "../lib/address.js";
import { request, startPrivateSession } from "../lib/api.js";
import { canListen } from "../lib/can-listen.js";
import { byId, setText } from "../lib/dom.js";
import { hostPage } from "../lib/host.js";
import { explain, t } from "../lib/strings.js";
import { formatTime, parseTime } from "../lib/timeline.js";
import { findOwnGame, playAlone, startOwnGame } from "./alone.js";
import { listSessions } from "./sessions.js";

const id = pageSubject();
const input = (/** @type {string} */ name) => byId(name, HTMLInputElement);
const choices = byId("choices", HTMLFieldSetElement);

async function main() {
  listSessions(id);
  /** @type {Show} */
  const show = await (await request(new URL(`api/shows/${encodeURIComponent(id)}`, ROOT))).json();
  const { host: own, again } = (await findOwnGame(id)) ?? {};
  if (show.title) setText(byId("title"), show.title);
  showFixedOptions(show);
  byId("returning").hidden = !own || !!again;
  byId("join-form").hidden = !byId("returning").hidden;
  if (again) input("first-name").value = again;
  if (own?.info.state.ended) setText(byId("resume"), t("watch.result"));
  choices.hidden = false;

  offer("join-form", "submit", async () => playAlone(id, await startOwnGame(id, own), input("first-name").value.trim()));
  offer("with-recording", "click", async () => {
    await playAlone(id, await startOwnGame(id, own, { listening: true }), input("first-name").value.trim());
  });
  offerListening(show);
  offer("resume", "click", async () => own && playAlone(id, own));
  offer("with-phones", "click", () => openPlayer({}));
  offer("class-form", "submit", async () => {
    const clip = readClip(show.duration);
    if (clip === undefined) return setText(byId("problem"), t("clip.invalid"));
    await openPlayer({ pause_for_questions: input("pause").checked, projector: input("projector").checked, clip });
  });
  byId("restart").addEventListener("click", () => {
    byId("returning").hidden = true;
    byId("join-form").hidden = false;
    input("first-name").focus();
  });
  // Coming back with the Back button finds the page as it was left: busy.
  window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

/**
 * One thing at a time, so that a double click starts one session.
 * @param {string} element
 * @param {string} type
 * @param {() => Promise<unknown>} act
 */
function offer(element, type, act) {
  byId(element).addEventListener(type, async (event) => {
    event.preventDefault();
    choices.disabled = true;
    await act().catch(report);
    choices.disabled = false;
  });
}

/**
 * A recording is found some seconds in, which is a skip.
 * @param {Show} show
 */
async function offerListening({ options }) {
  const url = new URL(`api/shows/${encodeURIComponent(id)}/fingerprint`, ROOT);
  if (options?.no_skipping || !(await request(url, { method: "HEAD" }).catch(() => null))) return;
  byId("with-recording").hidden = byId("recording-note").hidden = false;
  byId("with-recording", HTMLButtonElement).disabled = !canListen();
  setText(byId("recording-note"), t(canListen() ? "listen.private" : "listen.unavailable"));
}

/** @param {Options} options */
async function openPlayer(options) {
  location.assign(hostPage("player", await startPrivateSession(ROOT, id, options)));
  await new Promise(() => {}); // The page stays busy until it is gone.
}

/** @param {Show} show */
function showFixedOptions({ options = {}, duration }) {
  input("clip-end").placeholder = formatTime(duration);
  byId("naming").hidden = !!options.nicknames;
  for (const [name, value] of Object.entries({ pause: options.pause_for_questions, projector: options.projector })) {
    if (value !== undefined) Object.assign(input(name), { checked: value, disabled: true });
  }
  for (const [index, name] of options.clip === undefined ? [] : ["clip-start", "clip-end"].entries()) {
    Object.assign(input(name), { value: options.clip ? formatTime(options.clip[index]) : "", disabled: true });
  }
}

/**
 * @param {number} duration
 * @returns {[number, number] | null | undefined} Null for the whole show, undefined for times that make no sense.
 */
function readClip(duration) {
  const [from, to] = [input("clip-start").value.trim(), input("clip-end").value.trim()];
  if (!from && !to) return null;
  const [first, last] = [from ? parseTime(from) : 0, to ? parseTime(to) : duration];
  return first < last && first < duration ? [first, last] : undefined;
}

/** @param {{ code?: string }} error */
function report(error) {
  const closed = error.code === "unknown_show" || error.code === "bad_key";
  setText(byId("problem"), closed ? t("watch.closed") : explain(error));
}

main().catch(report);
