// Puts a session's show on this screen, and keeps it the session's clock. The player and /watch share it.

/** @import { Host } from "../lib/host.js" */
/** @import { Message } from "../lib/types.js" */

import { ROOT, storageName } from "../lib/address.js";
import { Driver, tryToPlay } from "../lib/driver.js";
import { showNotice } from "../lib/host.js";
import { Session } from "../lib/session.js";
import { slot } from "../lib/storage.js";
import { explain, t } from "../lib/strings.js";
import { positionAt } from "../lib/timeline.js";
import { setUpControls } from "./controls.js";
import { loadScreen } from "./screen.js";

const FOLLOW_EVERY_MS = 1000;
const IN_STEP_SECONDS = 1;

/**
 * A window that opens while another plays the show only looks on, until somebody presses play in it.
 * @param {Host} host
 * @param {{ takeOver?: boolean }} [options] Whether to drive at once all the same.
 */
export async function playShow(host, { takeOver = false } = {}) {
  // The session keeps the position, but pauses when its host goes. Whether to play on is this tab's own memory.
  const memory = /** @type {ReturnType<typeof slot<{ rate: number }>>} */ (
    slot("sessionStorage", storageName("driver", host.info.session))
  );
  const remembered = memory.read();
  let role = takeOver || remembered ? "host" : "console";

  // The socket opens only after the video has loaded: until then this window has nothing to report.
  const screen = await loadScreen(host);
  const { media } = screen;
  const session = new Session(ROOT, host.info.session, () => ({ role, key: host.key }));
  const welcomed = () => /** @type {Promise<Message>} */ (new Promise((resolve) => session.on("welcome", resolve)));
  session.on("drop", showProblem);
  let welcome = await welcomed();
  if (role === "console" && !session.timeline.host) {
    drive();
    welcome = await welcomed();
  }

  const position = positionAt(session.timeline, welcome.ts);
  if (position > 0) media.currentTime = position;
  /** The speed to play at once this window drives, or 0. */
  let rate = remembered?.rate ?? 0;
  let driving = false;
  const driver = new Driver(media, session, { endsShow: true, furthest: welcome.furthest, cues: screen.cues });
  setUpControls(screen, driver, session);

  session.on("change", showProblem);
  session.on("change", changeHands);
  changeHands();
  setInterval(() => !driving && session.timeline.host && !session.state.ended && follow(), FOLLOW_EVERY_MS);
  for (const type of ["seeked", "play", "pause"]) media.addEventListener(type, () => session.refresh());
  media.addEventListener("error", () => showNotice((screen.problem = t("media_stopped"))));
  media.addEventListener("play", () => {
    if (driving || session.state.ended || session.state.schedule) return;
    if (session.timeline.rate > 0) follow();
    drive();
  });
  window.addEventListener("pagehide", () => {
    memory.write(driving ? { rate: driver.playing ? driver.rate : 0 } : undefined);
  });
  return { session, driver, media, welcome };

  /** The newest host drives, so this takes a new connection. */
  function drive() {
    role = "host";
    session.connection.open();
  }

  function changeHands() {
    const { state, status } = session;
    if (state.ended || state.barred) media.pause();
    if (status.driving === driving) return;
    driving = status.driving;
    role = driving ? "host" : "console";
    if (!driving) {
      rate = driver.playing ? driver.rate : 0;
      media.pause();
    } else if (rate > 0 && !state.ended && !state.asking && !driver.atEnd) {
      media.playbackRate = rate;
      tryToPlay(media);
    }
  }

  /** Keep to where the show is. The phones' position is behind the first screen's by the delay. */
  function follow() {
    const ahead = session.position + session.state.delay * session.timeline.rate;
    if (session.clock.synced && Math.abs(media.currentTime - ahead) > IN_STEP_SECONDS) media.currentTime = ahead;
    // On a schedule nobody drives, and the video plays along.
    if (session.state.schedule && session.timeline.rate > 0 && !driver.atEnd) tryToPlay(media);
    else if (session.state.schedule) media.pause();
  }

  function showProblem() {
    const { condition, state, status } = session;
    const onlooker = !status.driving && condition !== "ended" && !state.schedule;
    if (condition === "stopped") showNotice(explain(session.connection.reason));
    else showNotice(state.barred ? explain("on_air") : onlooker ? t("not_driving") : screen.problem);
  }
}
