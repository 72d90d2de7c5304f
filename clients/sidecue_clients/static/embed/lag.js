// Takes a viewer's lag from the player beside the custom element.

/** @import { Viewer } from "../phone/viewer.js" */
/** @import { Problem, SidecuePanel } from "../types/embed.js" */

import { matchLag, OUT_OF_STEP_SECONDS } from "../lib/match-lag.js";
import { mediaOf, readTime } from "./media.js";

const LOOK_EVERY_MS = 250;
const HAVE_METADATA = 1;

/**
 * The player is looked up each time, since pages make and replace theirs whenever they like.
 * @param {SidecuePanel} host
 * @param {Viewer} viewer
 * @param {AbortSignal} signal
 * @param {(problem: Problem) => void} complain
 */
export function followPlayer(host, viewer, signal, complain) {
  const { session } = viewer;
  const follower = { state: /** @type {ReturnType<typeof look>} */ ("unknown") };
  const match = matchLag(viewer);
  const told = new Set();
  /** @type {number | undefined} */
  let last;

  /** @type {(code: string, message: string) => "in_step"} */
  const doWithout = (code, message) => {
    if (!told.has(code)) complain({ code, message });
    told.add(code);
    return "in_step";
  };

  /** @returns {ReturnType<typeof match> | "interrupted" | "unknown"} */
  function look() {
    const id = host.getAttribute("for");
    const root = /** @type {Document | ShadowRoot} */ (host.getRootNode());
    const video = mediaOf(host.player ?? (id && root.getElementById(id)));
    if (!session.welcomed || !session.clock.synced) return "unknown";
    if (session.state.ended || !(id || host.player || host.programmeTime)) return "in_step";
    if (!session.options.max_lag) return doWithout("no_max_lag", "the session has no `max_lag`, so the player is not followed");
    if (!video && !host.programmeTime) return doWithout("no_player", "expected `for` or `player` to lead to a <video>");
    if (video && video.readyState < HAVE_METADATA) return "in_step";
    const time = readTime(host.programmeTime ?? ((time) => time), video?.currentTime ?? NaN);
    const playing = time !== null && time !== last && !video?.paused;
    last = time ?? last;
    const state = last === undefined ? "in_step" : match(last, playing);
    if (time === null && !session.inLobby) return "interrupted";
    // Until the server has taken a new lag, the cues would be those of the old one.
    const settling = state === "in_step" && !session.inLobby && session.position - (last ?? Infinity) > OUT_OF_STEP_SECONDS + 1;
    return settling ? "unknown" : state;
  }

  const timer = setInterval(() => {
    const before = follower.state;
    follower.state = look();
    if (follower.state !== before) session.refresh();
  }, LOOK_EVERY_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return follower;
}
