// The phone: the way in, and then the game.

import { pageSubject, ROOT, storageName } from "../lib/address.js";
import { fetchInvitation } from "../lib/api.js";
import { retryDelay } from "../lib/connection.js";
import { byId, setText } from "../lib/dom.js";
import { slot } from "../lib/storage.js";
import { explain, formatDate, t } from "../lib/strings.js";
import { showGame, showStatus, showStop } from "./game.js";
import { askName } from "./name.js";
import { noteEarlierGame, Viewer, viewerMemory } from "./viewer.js";

const FIRST_LOOK_MS = 3000;
const LONGEST_LOOK_MS = 60_000;

const code = pageSubject();
const joinPage = (/** @type {string} */ other) => new URL(`join/${encodeURIComponent(other)}${location.search}`, ROOT);
/** The name that a viewer takes along to the next game. */
const nameFor = (/** @type {string} */ next) =>
  /** @type {ReturnType<typeof slot<string>>} */ (slot("sessionStorage", storageName("name", next)));

async function main() {
  const viewer = viewerMemory(code).read()?.token ? new Viewer(code) : await join();
  if (!viewer) return;
  showGame(viewer);
  viewer.session.on("recap", () => lookForNextGame(viewer, FIRST_LOOK_MS));
}

/** Nothing is stored, here or on the server, until the viewer has chosen to join. */
async function join() {
  const invitation = await patiently(() => fetchInvitation(ROOT, code));
  if (!invitation) return;
  const { session, series, title, ended, next, locked } = invitation;
  if (series && viewerMemory(series.series).read()?.token) return new Viewer(code, series);
  if (next) return location.replace(joinPage(next).href);
  if (series && (!session || ended)) {
    showStop("off_air", series.title);
    await nextEpisode(series.series);
    return location.replace(joinPage(series.series).href);
  }
  if (ended || locked) return showStop(ended ? "ended" : "locked");

  showStatus("");
  setText(byId("entry-show"), title || series?.title || "");
  const carried = nameFor(code).read();
  nameFor(code).write(undefined);
  byId("entry").hidden = carried !== undefined;
  const name = carried ?? (await askName(invitation.nicknames ? null : invitation.name));
  byId("entry").hidden = true;
  return new Viewer(code, { name, series: series?.series });
}

/**
 * Keeps trying while the server is away or busy.
 * @template Reply
 * @param {() => Promise<Reply>} ask
 */
async function patiently(ask) {
  for (let failures = 0; ; failures++) {
    try {
      return await ask();
    } catch (error) {
      if (/** @type {{ code?: string }} */ (error).code === "unknown_session") return showStop("unknown_session");
      showStatus("offline", explain(error));
      await new Promise((resolve) => setTimeout(resolve, retryDelay(failures)));
    }
  }
}

/** Waits until the series has an episode to join, and asks ever more rarely. */
async function nextEpisode(/** @type {string} */ series) {
  for (let wait = FIRST_LOOK_MS; ; wait = Math.min(wait * 1.1, LONGEST_LOOK_MS)) {
    await new Promise((resolve) => setTimeout(resolve, wait * (0.5 + Math.random())));
    const found = document.hidden ? null : await fetchInvitation(ROOT, series).catch(() => null);
    if (found?.session && !found.ended) return;
  }
}

/**
 * The socket closes with the show, so the phone asks, ever more rarely, whether there is another game.
 * @param {Viewer} viewer
 * @param {number} wait
 */
async function lookForNextGame(viewer, wait) {
  const series = viewer.series?.series;
  const found = document.hidden ? null : await fetchInvitation(ROOT, series ?? viewer.code).catch(() => null);
  const next = series && found?.session && !found.ended ? series : found?.next;
  if (viewer.forgotten) return;
  if (!next) {
    setTimeout(() => lookForNextGame(viewer, Math.min(wait * 1.1, LONGEST_LOOK_MS)), wait * (0.5 + Math.random()));
    return;
  }
  const episode = found?.starts_at ? t("next_episode.at", { time: formatDate(found.starts_at) }) : t("next_episode");
  setText(byId("again"), next === series ? episode : t("play_again"));
  byId("again").hidden = false;
  byId("again").onclick = () => {
    if (!series) {
      nameFor(next).write(viewer.name);
      noteEarlierGame(next, viewer.code);
    }
    location.assign(joinPage(next).href);
  };
}

main();
