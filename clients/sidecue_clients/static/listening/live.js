// Listening in a live show: what the phone hears sets the viewer's lag.

/** @import { Viewer } from "../phone/viewer.js" */

import { byId, setText } from "../lib/dom.js";
import { matchLag } from "../lib/match-lag.js";
import { t } from "../lib/strings.js";
import { describe, listeningBar } from "./bar.js";
import { Listener } from "./listener.js";

/** After one of the session's own breaks, the show takes this long to be recognised again. */
const AFTER_BREAK_MS = 8000;

/** @param {Viewer} viewer */
export function listenLive(viewer) {
  const { session } = viewer;
  const listener = new Listener(() => viewer.call("fingerprint"), update);
  const showBar = listeningBar(listener);
  const match = matchLag(viewer);
  /** @type {number | undefined} The lag when the show was last heard, while the television seems to be paused. */
  let heardLag;
  let [stood, muted, found] = [-Infinity, false, false];

  session.on("change", () => (session.state.ended || viewer.forgotten || session.condition === "stopped") && listener.stop());

  function update() {
    const trouble = follow();
    const { state, problem } = listener;
    if (state === "following" && !trouble && !found) byId("lag", HTMLDialogElement).close();
    found = state !== "off" && (found || (state === "following" && !trouble));
    showBar(state !== "off" || !!problem, trouble);
    setText(byId("listen-label"), t(state === "off" ? "listen" : "listen.stop"));
    setText(byId("listen-note"), state === "off" && !problem ? t("listen.private") : describe(listener, trouble));
    byId("listen-note").className = problem || trouble ? "problem" : "muted";
  }

  /** @returns {string} The key of what the viewer should be told, or "". */
  function follow() {
    const { state, position } = listener;
    if (session.timeline.rate === 0) stood = performance.now();
    if (state === "following" && position !== null) {
      [heardLag, muted] = [undefined, false];
      const step = session.state.started ? match(position, true, listener.assumed) : "ahead";
      return step === "in_step" ? "" : `listen.${step}`;
    }
    if (state === "lost" && position !== null && found && !muted && performance.now() - stood > AFTER_BREAK_MS) {
      heardLag ??= session.lag;
      // Nobody who pauses for longer than the show waits can play on, so the sound is more likely turned down.
      muted = match(position, false) === "behind";
    }
    if (heardLag !== undefined && (muted || state === "off")) {
      viewer.setLag(heardLag);
      heardLag = undefined;
    }
    return "";
  }

  return listener;
}
