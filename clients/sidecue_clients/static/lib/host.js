// How the player and the console get in: the host key, and the routes that it opens.

/** @import { SessionInfo } from "./types.js" */

import { pageSubject, ROOT, storageName } from "./address.js";
import { ApiError, request } from "./api.js";
import { retryDelay } from "./connection.js";
import { byId, setText } from "./dom.js";
import { slot } from "./storage.js";
import { explain, t } from "./strings.js";

const NOTICE_MS = 8000;
const MOST_SESSIONS_LISTED = 30;

const notice = { lasting: "", passing: "", timer: 0 };

/**
 * @typedef {object} Host
 * @property {string} key
 * @property {SessionInfo} info
 * @property {(path: string, method?: string) => Promise<Response>} call A route under the session's own.
 */

/**
 * Keeps trying while the server is away, and asks for a key while there is no right one.
 * @returns {Promise<Host>} Never settles if the session does not exist; the page then says so.
 */
export async function signIn() {
  const code = pageSubject();
  const memory = /** @type {ReturnType<typeof slot<string>>} */ (slot("localStorage", storageName("key", code)));
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  window.addEventListener("hashchange", () => location.reload());

  let key = (given ?? memory.read() ?? (await askForKey(""))).trim();
  for (let failures = 0; ;) {
    try {
      if (!/^[!-~]+$/.test(key)) throw new ApiError("bad_key", "");
      const host = await enter(code, key);
      memory.write(key);
      // The address bar may be on a projector. It keeps the key only where nothing else can.
      if (memory.read() === key) history.replaceState(null, "", location.pathname + location.search);
      if (host.info.private && host.info.show) remember(host.info.show.id, { session: host.info.session, key });
      showNotice("");
      return host;
    } catch (error) {
      const reason = error instanceof ApiError ? error.code : "offline";
      if (reason === "bad_key") {
        key = await askForKey(explain(reason));
        continue;
      }
      showNotice(reason === "offline" ? t("status.offline") : explain(reason));
      const final = reason === "unknown_session";
      await new Promise((resolve) => final || setTimeout(resolve, retryDelay(failures++)));
    }
  }
}

/**
 * @param {string} code
 * @param {string} key
 * @returns {Promise<Host>}
 */
export async function enter(code, key) {
  /** @type {Host["call"]} */
  const call = (path, method) =>
    request(new URL(`api/sessions/${encodeURIComponent(code)}${path}`, ROOT), { key, method });
  return { key, call, info: await (await call("")).json() };
}

/**
 * The private sessions that this browser has hosted on a show, the latest first.
 * @param {string} show
 */
export function startedSessions(show) {
  return /** @type {ReturnType<typeof slot<{ session: string, key: string }[]>>} */ (
    slot("localStorage", storageName("sessions", show))
  );
}

/**
 * @param {string} show
 * @param {{ session: string, key: string }} started
 */
function remember(show, started) {
  const known = startedSessions(show).read() ?? [];
  if (known.some(({ session }) => session === started.session)) return;
  startedSessions(show).write([started, ...known].slice(0, MOST_SESSIONS_LISTED));
}

/**
 * The address of a session's first screen or console, in this page's language.
 * @param {"player" | "console"} page
 * @param {{ session: string, key?: string }} credentials
 */
export function hostPage(page, { session, key }) {
  const url = new URL(`${page}/${encodeURIComponent(session)}${location.search}`, ROOT);
  if (key) url.hash = String(new URLSearchParams({ key }));
  return url.href;
}

/**
 * Says how things stand, until it is called with "".
 * @param {string} text
 */
export function showNotice(text) {
  notice.lasting = text;
  setText(byId("notice"), notice.passing || text);
}

/**
 * Says for a few seconds why something was not done.
 * @param {string} text
 */
export function flashNotice(text) {
  notice.passing = text;
  clearTimeout(notice.timer);
  if (text) notice.timer = setTimeout(() => flashNotice(""), NOTICE_MS);
  showNotice(notice.lasting);
}

/** The server's root as phones reach it. */
export function publicRoot() {
  return new URL(document.documentElement.dataset.publicUrl || ROOT);
}

/**
 * @param {string} problem
 * @returns {Promise<string>}
 */
async function askForKey(problem) {
  const dialog = byId("key-dialog", HTMLDialogElement);
  const input = byId("key", HTMLInputElement);
  setText(byId("key-problem"), problem);
  input.value = "";
  while (!input.value.trim()) {
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  }
  return input.value.trim();
}
