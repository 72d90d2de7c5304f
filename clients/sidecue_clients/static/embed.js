// Attaches Sidecue to any video, on any origin. docs/embedding.md describes it.

/** @import { Cue, Options } from "./lib/types.js" */

import { ROOT } from "./lib/address.js";
import { startPrivateSession } from "./lib/api.js";
import { Driver } from "./lib/driver.js";
import { relayTrack } from "./lib/relay.js";
import { Session } from "./lib/session.js";

/**
 * @param {HTMLMediaElement} video
 * @param {{ session: string, key: string, track?: TextTrack | HTMLTrackElement }} options
 */
export function attach(video, { session: code, key, track }) {
  if (!(video instanceof HTMLMediaElement)) throw new TypeError(`expected a <video> element, got ${video}`);
  if (!code || !key) throw new TypeError("expected a `session` and its host `key`");

  const events = new EventTarget();
  /** @type {(type: string, detail: object) => void} */
  const emit = (type, detail) => void events.dispatchEvent(new CustomEvent(type, { detail }));
  const session = new Session(ROOT, code, () => ({ role: "host", key }));
  // Listeners run in order, so a page that seeks on `ready` has done so before the first report.
  session.on("welcome", () => emit("ready", { position: session.timeline.position }));
  const driver = new Driver(video, session);
  const textTrack = track instanceof HTMLTrackElement ? track.track : track;
  const stopRelay =
    textTrack &&
    relayTrack(textTrack, video, session, (cue, message) => emit("error", { code: "bad_cue", message, cue }));

  for (const name of ["reveal", "status", "leaderboard", "error"]) {
    session.on(name, ({ type, ...detail }) => emit(type, detail));
  }
  session.on("welcome", () => emit("status", session.status));

  /** @type {Map<string, Cue>} */
  let showing = new Map();
  session.on("change", () => {
    const before = showing;
    showing = new Map(
      session
        .cuesThatAre("showing")
        .reverse()
        .map((cue) => [cue.id, cue]),
    );
    for (const [id, cue] of before) if (!showing.has(id)) emit("cueend", cue);
    for (const [id, cue] of showing) if (!before.has(id)) emit("cue", cue);
  });

  const path = encodeURIComponent(code);
  return Object.assign(events, {
    joinUrl: new URL(`join/${path}`, ROOT).href,
    qrUrl: new URL(`qr/${path}.svg?base=${encodeURIComponent(ROOT.href)}`, ROOT).href,
    detach() {
      stopRelay?.();
      driver.stop();
      session.close();
    },
  });
}

/**
 * Start a private session on an open show. The result is what `attach` takes.
 * @param {string} show
 * @param {Options} [options]
 */
export function startSession(show, options = {}) {
  return startPrivateSession(ROOT, show, options);
}
