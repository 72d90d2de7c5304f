// How the player and the console get in: the host key, and the routes that it opens.

/** @import { SessionInfo } from "./types.js" */

import { pageSubject, ROOT, storageName } from "./address.js";
import { ApiError, request } from "./api.js";
import { retryDelay } from "./connection.js";
import { byId, setText } from "./dom.js";
import { slot } from "./storage.js";
import { hasString, t } from "./strings.js";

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
    /** @type {Host["call"]} */
    const call = (path, method) =>
      request(new URL(`api/sessions/${encodeURIComponent(code)}${path}`, ROOT), { key, method });
    try {
      if (!/^[!-~]+$/.test(key)) throw new ApiError("bad_key", "");
      const info = await (await call("")).json();
      memory.write(key);
      // The address bar may be on a projector. It keeps the key only where nothing else can.
      if (memory.read() === key) history.replaceState(null, "", location.pathname + location.search);
      showNotice("");
      return { key, info, call };
    } catch (error) {
      const reason = error instanceof ApiError ? error.code : "offline";
      if (reason === "bad_key") {
        key = await askForKey(explain(reason));
        continue;
      }
      showNotice(reason === "offline" ? t("status.offline") : explain(reason));
      const final = reason === "unknown_session" || reason === "rate_limited";
      await new Promise((resolve) => final || setTimeout(resolve, retryDelay(failures++)));
    }
  }
}

/** @param {string} reason An error's code. */
export function explain(reason) {
  return t(hasString(`stop.${reason}`) ? `stop.${reason}` : "stop.other");
}

/** @param {string} text */
export function showNotice(text) {
  setText(byId("notice"), text);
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
