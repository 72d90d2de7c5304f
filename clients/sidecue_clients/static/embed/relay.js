// Sends the cues of a page's own JSON metadata track to the session, a little ahead of the video.

/** @import { Session } from "../lib/session.js" */
/** @import { Media } from "../lib/types.js" */
/** @import { Problem } from "../types/embed.js" */

import { el } from "../lib/dom.js";

const AHEAD_SECONDS = 5;
const LOOK_EVERY_MS = 250;
const MOST_AT_ONCE = 5;
const MAX_CUE_BYTES = 512 * 1024;

/** @type {WeakMap<TextTrack, HTMLMediaElement>} A track loads only while it is in a media element. */
const holders = new WeakMap();

/**
 * hls.js empties every track of the video that it plays in, so a file is loaded again where no player can reach it.
 * The page's own track comes last, as it may hold cues that were added or changed.
 * @param {any} track As `attach` was given it.
 * @param {HTMLMediaElement} video
 * @param {(problem: Problem) => void} refuse
 * @returns {TextTrack[]}
 */
export function tracksOf(track, video, refuse) {
  if (track && (typeof track === "string" || track instanceof URL)) return [load(String(track), video, refuse)];
  const own = track === null ? takenByVideoJs(video) : (track.track ?? track);
  if (typeof own?.addCue !== "function") {
    throw new TypeError(`expected \`track\` to be a URL, a <track> element or a TextTrack, got ${track}`);
  }
  const source = track?.src || own.src || [...video.querySelectorAll("track")].find((one) => one.track === own)?.src;
  return source ? [load(source, video, refuse), own] : [own];
}

/**
 * video.js takes the `<track>` elements out of the page, so a page that looks for its own finds null.
 * @param {HTMLMediaElement} video
 */
function takenByVideoJs(video) {
  const player = /** @type {any} */ (video.parentElement)?.player;
  return Array.from(player?.textTracks?.() ?? []).find(({ kind, src }) => kind === "metadata" && src);
}

/**
 * @param {string} src
 * @param {HTMLMediaElement} video
 * @param {(problem: Problem) => void} refuse
 */
function load(src, video, refuse) {
  const element = el("track", { kind: "metadata", src });
  element.addEventListener("error", () => refuse({ code: "bad_track", message: `${src} cannot be loaded as WebVTT` }));
  holders.set(element.track, el("video", { crossorigin: video.crossOrigin ?? "anonymous" }, element));
  return element.track;
}

/**
 * The tracks are looked at again and again, as they may still be loading, or grow with a live stream.
 * @param {TextTrack[]} tracks Of cues with one id, the last counts.
 * @param {Media} media
 * @param {Session} session
 * @param {(problem: Problem) => void} refuse
 * @returns {() => void} Stops it.
 */
export function relayTrack(tracks, media, session, refuse) {
  /** @type {Map<string, string>} What was sent under each id. */
  const sent = new Map();

  function look() {
    // A disabled track does not load, and players disable the tracks that they do not know.
    for (const track of tracks) if (track.mode === "disabled") track.mode = "hidden";
    if (session.connection.state !== "online" || session.state.ended) return;
    const now = media.currentTime;
    const horizon = now + AHEAD_SECONDS * Math.max(1, media.playbackRate);
    const cues = /** @type {VTTCue[]} */ (tracks.flatMap((track) => Array.from(track.cues ?? [])));
    const near = new Map(cues.filter((cue) => cue.startTime <= horizon && cue.endTime > now).map((cue) => [idOf(cue), cue]));
    for (const [id, cue] of [...near].filter(([id, cue]) => sent.get(id) !== contentOf(cue)).slice(0, MOST_AT_ONCE)) {
      sent.set(id, contentOf(cue));
      send(id, cue);
    }
  }

  /**
   * @param {string} id
   * @param {VTTCue} cue
   */
  function send(id, { startTime: start, endTime: end, text = "" }) {
    const bad = (/** @type {string} */ message) => refuse({ code: "bad_cue", message, cue: id });
    if (new Blob([text]).size > MAX_CUE_BYTES) return bad(`the cue is larger than ${MAX_CUE_BYTES / 1024} KiB`);
    try {
      session.connection.send({ type: "cue", cue: { ...JSON.parse(text), id, start, end } });
    } catch {
      bad("expected the cue's text to be JSON");
    }
  }

  session.on("welcome", () => {
    sent.clear();
    look();
  });
  const timer = setInterval(look, LOOK_EVERY_MS);
  look();
  return () => clearInterval(timer);
}

/** @param {VTTCue} cue */
function idOf({ id, startTime, endTime, text = "" }) {
  return id || `${startTime.toFixed(3)}-${endTime.toFixed(3)}-${text.length}`;
}

/** @param {VTTCue} cue */
function contentOf({ startTime, endTime, text }) {
  return `${startTime.toFixed(3)} ${endTime.toFixed(3)} ${text}`;
}
