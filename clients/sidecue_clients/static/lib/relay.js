// Sends the cues of a page's own JSON metadata track to the session, a little ahead of the video.

/** @import { Session } from "./session.js" */
/** @import { Media } from "./types.js" */

const AHEAD_SECONDS = 5;
const LOOK_EVERY_MS = 250;
const MOST_AT_ONCE = 5;
const MAX_CUE_BYTES = 512 * 1024;

/**
 * The track is looked at again and again, as it may still be loading, or grow with a live stream.
 * @param {TextTrack} track
 * @param {Media} media
 * @param {Session} session
 * @param {(cue: string, message: string) => void} refuse
 * @returns {() => void} Stops it.
 */
export function relayTrack(track, media, session, refuse) {
  /** @type {WeakSet<TextTrackCue>} */
  let sent = new WeakSet();

  function look() {
    // A disabled track does not load, and players disable the tracks that they do not know.
    if (track.mode === "disabled") track.mode = "hidden";
    if (session.connection.state !== "online" || session.state.ended) return;
    const horizon = media.currentTime + AHEAD_SECONDS * Math.max(1, media.playbackRate);
    const due = Array.from(track.cues ?? []).filter(
      (cue) => !sent.has(cue) && cue.startTime <= horizon && cue.endTime > media.currentTime,
    );
    for (const cue of due.slice(0, MOST_AT_ONCE)) {
      sent.add(cue);
      send(/** @type {VTTCue} */ (cue));
    }
  }

  /** @param {VTTCue} cue */
  function send({ id: given, startTime: start, endTime: end, text = "" }) {
    const id = given || `${start.toFixed(3)}-${end.toFixed(3)}-${text.length}`;
    if (new Blob([text]).size > MAX_CUE_BYTES) return refuse(id, `the cue is larger than ${MAX_CUE_BYTES / 1024} KiB`);
    try {
      session.connection.send({ type: "cue", cue: { ...JSON.parse(text), id, start, end } });
    } catch {
      refuse(id, "expected the cue's text to be JSON");
    }
  }

  session.on("welcome", () => {
    sent = new WeakSet();
    look();
  });
  const timer = setInterval(look, LOOK_EVERY_MS);
  look();
  return () => clearInterval(timer);
}
