// Keeps a viewer's lag such that their timeline is where their own television or player is.

/** @import { Viewer } from "../phone/viewer.js" */

const CLOSE_ENOUGH_SECONDS = 0.2;
const STEADY_SECONDS = 0.5;
const CHANGE_EVERY_MS = 1000;
/** While the viewer's picture stands, their lag grows in steps, each of which goes a little beyond what is needed. */
const STEP_SECONDS = 2;
/** Further than this outside the lags that the session allows, cues would be about something else. */
export const OUT_OF_STEP_SECONDS = 4;

/**
 * @param {Viewer} viewer In a session with `max_lag`.
 * @returns {(position: number, playing: boolean, assumed?: number) => "in_step" | "behind" | "ahead"} Call it a few
 *   times a second. For the last `assumed` seconds, the television is only taken to have played on.
 */
export function matchLag(viewer) {
  const { session } = viewer;
  let changed = -Infinity;

  return (reported, playing, assumed = 0) => {
    const now = session.clock.now();
    if (!session.clock.synced || !session.state.started) return "in_step";
    const most = session.options.max_lag ?? 0;
    const position = playing ? reported : session.restNear(reported);
    const needed = session.lagOf(position);
    // The picture may go on after the session's last moment, and that must not cost the lag that is remembered.
    if (session.state.ending && needed < STEADY_SECONDS) return "in_step";
    // If the show stood still or jumped within those seconds, the television has most likely done the same.
    const unsure = Math.min(assumed, position);
    if (Math.abs(session.lagOf(position - unsure) - unsure - needed) > STEADY_SECONDS) return "in_step";
    const ahead = session.position - position;
    const standing = !playing && session.timeline.rate > 0;
    const fits = standing ? ahead < 0 && ahead > -2 * STEP_SECONDS : Math.abs(ahead) < CLOSE_ENOUGH_SECONDS;
    const lag = Math.min(Math.max(needed + (standing ? STEP_SECONDS : 0), 0), most);
    const differs = !viewer.knowsLag || (!fits && Math.abs(lag - session.lag) > CLOSE_ENOUGH_SECONDS / 2);
    if (differs && now - changed >= CHANGE_EVERY_MS) {
      changed = now;
      viewer.setLag(lag);
    }
    if (fits) return "in_step";
    return needed > most + OUT_OF_STEP_SECONDS ? "behind" : needed < -OUT_OF_STEP_SECONDS ? "ahead" : "in_step";
  };
}
