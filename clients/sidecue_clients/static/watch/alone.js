// A whole game on one screen. The page is both the first screen and the one viewer of a private session.

/** @import { Host } from "../lib/host.js" */

import { ROOT, storageName } from "../lib/address.js";
import { startPrivateSession } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { tryToPlay } from "../lib/driver.js";
import { enter } from "../lib/host.js";
import { slot } from "../lib/storage.js";
import { showGame } from "../phone/game.js";
import { noteEarlierGame, Viewer, viewerMemory } from "../phone/viewer.js";
import { playShow } from "../player/show.js";

/** @param {string} show */
function memory(show) {
  return /** @type {ReturnType<typeof slot<{ session: string, key: string, listening?: boolean, again?: string }>>} */ (
    slot("localStorage", storageName("game", show))
  );
}

/**
 * The game that this browser left unfinished, or finished, if the server still has it. `again` is the viewer's name,
 * once they have asked to play again.
 * @param {string} show
 */
export async function findOwnGame(show) {
  const game = memory(show).read();
  if (!game || !viewerMemory(game.session).read()?.token) return;
  const host = await enter(game.session, game.key).catch((error) => {
    if (error.code !== "unknown_session" && error.code !== "bad_key") throw error;
    memory(show).write(undefined);
  });
  return host ? { host, again: game.again } : undefined;
}

/**
 * @param {string} show
 * @param {Host | undefined} before It is played again, finished or not, so that the operator's table shows a second try.
 * @param {{ listening?: boolean }} [options] Whether the show plays on a television, which waits for no answer.
 */
export async function startOwnGame(show, before, { listening = false } = {}) {
  const last = memory(show).read();
  const isAgain = before && listening === !!last?.listening;
  const game = isAgain
    ? { key: before.key, session: (await (await before.call("/again", "POST")).json()).session }
    : await startPrivateSession(ROOT, show, { self_paced: !listening });
  if (last) noteEarlierGame(game.session, last.session);
  memory(show).write({ ...game, listening });
  return enter(game.session, game.key);
}

/**
 * @param {string} show
 * @param {Host} host
 * @param {string} [name] For a game that has no viewer yet.
 */
export async function playAlone(show, host, name) {
  byId("door").hidden = true;
  byId("game").hidden = false;
  document.body.className = "phone alone";
  const viewer = new Viewer(host.info.session, { name: name || undefined });
  const joined = new Promise((resolve) => viewer.session.on("welcome", resolve));
  showGame(viewer);
  byId("again").hidden = false;
  const leave = () => {
    memory(show).write({ ...memory(show).read(), session: host.info.session, key: host.key, again: viewer.name });
    location.reload();
  };
  byId("again").addEventListener("click", leave);

  if (memory(show).read()?.listening) {
    document.body.className = "phone recording";
    return (await import("../listening/recording.js")).followRecording(host, viewer, leave);
  }

  const [{ session, driver, media }] = await Promise.all([playShow(host, { takeOver: true }), joined]);
  const finish = () => session.connection.send({ type: "finish" });
  byId("carry-on").addEventListener("click", () => tryToPlay(media));
  byId("skip").addEventListener("click", () => session.connection.send({ type: "close", cue: session.state.asking }));
  byId("finish").addEventListener("click", finish);
  session.on("change", render);
  viewer.session.on("change", render);
  if (!session.state.asking && !session.state.ended && !driver.atEnd) tryToPlay(media);

  function render() {
    const { asking, ended, ending } = session.state;
    const gone = viewer.forgotten || viewer.session.condition === "stopped";
    if (gone) media.pause();
    document.body.classList.toggle("over", gone || !byId("final").hidden);
    byId("skip").hidden = !asking || viewer.choice(asking) != null;
    const answered = !asking && !ended && media.paused && document.body.classList.contains("asking");
    document.body.classList.toggle("answered", answered);
    byId("carry-on").hidden = !answered;
    byId("finish").hidden = !driver.atEnd || ended || !!ending;
  }
}
