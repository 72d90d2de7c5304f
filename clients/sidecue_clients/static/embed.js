// Sidecue on a broadcaster's own page, on any origin. docs/embedding.md describes it.

/** @import { Cue } from "./lib/types.js" */
/** @import * as Api from "./types/embed.js" */

import { SidecuePanel } from "./embed/element.js";
import { mediaOf, ProgrammeMedia } from "./embed/media.js";
import { relayTrack, tracksOf } from "./embed/relay.js";
import { ROOT } from "./lib/address.js";
import { startPrivateSession } from "./lib/api.js";
import { Driver } from "./lib/driver.js";
import { Session } from "./lib/session.js";

if (!customElements.get("sidecue-panel")) customElements.define("sidecue-panel", SidecuePanel);

/** @type {typeof Api.attach} */
export function attach(player, { session: code, key, track, programmeTime }) {
  const video = mediaOf(player);
  if (!video) throw new TypeError(`expected a <video> element or a video.js player, got ${player}`);
  if (!code || !key) throw new TypeError("expected a `session` and its host `key`");
  if (programmeTime !== undefined && typeof programmeTime !== "function") {
    throw new TypeError(`expected \`programmeTime\` to be a function, got ${programmeTime}`);
  }

  const events = new EventTarget();
  /** @type {(type: string, detail: object) => void} */
  const emit = (type, detail) => void events.dispatchEvent(new CustomEvent(type, { detail }));
  const refuse = (/** @type {Api.Problem} */ problem) => emit("error", problem);
  const tracks = track === undefined ? undefined : tracksOf(track, video, refuse);
  const mapped = programmeTime && new ProgrammeMedia(video, programmeTime);
  const session = new Session(ROOT, code, () => ({ role: "host", key }));
  // Listeners run in order, so a page that seeks on `ready` has done so before the first report.
  session.on("welcome", () => emit("ready", { position: session.timeline.position }));
  const driver = new Driver(mapped ?? video, session);
  const stopRelay = tracks && relayTrack(tracks, mapped ?? video, session, refuse);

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
  return Object.assign(/** @type {Pick<Api.Attachment, keyof EventTarget>} */ (events), {
    joinUrl: new URL(`join/${path}`, ROOT).href,
    qrUrl: new URL(`qr/${path}.svg?base=${encodeURIComponent(ROOT.href)}`, ROOT).href,
    detach() {
      stopRelay?.();
      mapped?.stop();
      driver.stop();
      session.close();
    },
  });
}

/** @type {typeof Api.startSession} */
export function startSession(show, options = {}) {
  return startPrivateSession(ROOT, show, options);
}
