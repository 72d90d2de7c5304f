// Listening to a recording: the phone is both the first screen and the one viewer of a private session.

/** @import { Host } from "../lib/host.js" */
/** @import { Viewer } from "../phone/viewer.js" */

import { ROOT } from "../lib/address.js";
import { request } from "../lib/api.js";
import { confirmed } from "../lib/confirm.js";
import { actionButton, byId } from "../lib/dom.js";
import { Session } from "../lib/session.js";
import { t } from "../lib/strings.js";
import { listeningBar } from "./bar.js";
import { Listener } from "./listener.js";

/** A show that was last heard this near its end is over. */
const END_SECONDS = 2;

/**
 * @param {Host} host
 * @param {Viewer} viewer
 * @param {() => void} leave Goes back to the other ways to play.
 */
export function followRecording({ info, key }, viewer, leave) {
  const { id = "", duration = Infinity } = info.show ?? {};
  const [first, last] = info.options.clip ?? [0, duration];
  const session = new Session(ROOT, info.session, () => ({ role: "host", key }));
  const listener = new Listener(() => request(new URL(`api/shows/${encodeURIComponent(id)}/fingerprint`, ROOT)), update);
  const showBar = listeningBar(listener);
  const finish = () => session.connection.send({ type: "finish" });
  const watchHere = actionButton("button", leave, t("listen.watch_here"));
  byId("finish").classList.remove("primary");
  byId("tools").prepend(watchHere);
  let [playing, finished] = [false, false];

  session.on("change", render);
  session.on("welcome", () => (finished = false));
  viewer.session.on("change", render);
  byId("skip").addEventListener("click", () => session.connection.send({ type: "close", cue: session.state.asking }));
  byId("finish").addEventListener("click", async () => {
    if (!(await confirmed({ title: t("final.show"), text: t("listen.finish"), action: t("final.show") }))) return;
    listener.stop();
    session.connection.send({ type: "end" });
  });
  if (!info.state.ended) listener.start();

  function update() {
    const heard = listener.position;
    const position = Math.min(Math.max(heard ?? session.position, first), last);
    const plays = listener.state === "following" && heard === position && position < last;
    if (session.clock.synced && !session.state.ended && (heard !== null || playing)) {
      session.connection.send({ type: "timeline", position, rate: plays ? 1 : 0, at: session.clock.now() });
      finished = heard !== null && !plays && position > last - END_SECONDS && (finished || finish());
    }
    playing = plays;
    render();
  }

  function render() {
    const { asking, started, ending, ended, barred } = session.state;
    const over = ended || viewer.forgotten || viewer.session.condition === "stopped";
    if (over) listener.stop();
    showBar(!over, barred ? "stop.on_air" : "");
    watchHere.hidden = over || !listener.problem || !!started;
    byId("skip").hidden = !asking || viewer.choice(asking) != null;
    // Recordings often stop before the credits do.
    byId("finish").hidden = over || playing || !started || !!ending;
  }
}
