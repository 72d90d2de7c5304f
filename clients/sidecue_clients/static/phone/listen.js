// The lag sheet's offer to listen. The code that listens is loaded only when a viewer asks for it.

/** @import { Listener } from "../listening/listener.js" */
/** @import { Viewer } from "./viewer.js" */

import { canListen } from "../lib/can-listen.js";
import { byId, setText } from "../lib/dom.js";
import { explain, t } from "../lib/strings.js";

/**
 * @param {Viewer} viewer
 * @returns {() => boolean} Whether the phone is listening.
 */
export function offerListening(viewer) {
  /** @type {Promise<Listener> | undefined} */
  let loading;
  /** @type {Listener | undefined} */
  let listener;
  const button = byId("listen");
  const note = byId("listen-note");

  byId("open-lag").addEventListener("click", async () => {
    if (!note.hidden || !(await viewer.call("fingerprint", { method: "HEAD" }).catch(() => null))) return;
    [button.hidden, note.hidden] = [!canListen(), false];
    setText(note, t(canListen() ? "listen.private" : "listen.unavailable"));
  });
  button.addEventListener("click", async ({ detail: clicks }) => {
    if (clicks > 1) return;
    loading ??= import("../listening/live.js").then(({ listenLive }) => listenLive(viewer));
    listener = await loading.catch(() => void (loading = undefined));
    if (!listener) setText(note, explain("offline"));
    else if (listener.state === "off") listener.start();
    else listener.stop();
  });
  // A lag that the viewer sets by hand stands. Capturing stops the listener before that lag is set.
  for (const id of ["lines", "lag-less", "lag-more"]) {
    byId(id).addEventListener("click", () => listener?.stop(), { capture: true });
  }
  return () => !!listener && listener.state !== "off";
}
