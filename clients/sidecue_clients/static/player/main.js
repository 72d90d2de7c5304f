/** @import { Media, SessionInfo } from "../lib/types.js" */

import { ROOT, storageName } from "../lib/address.js";
import { byId, setText } from "../lib/dom.js";
import { Driver, tryToPlay } from "../lib/driver.js";
import { explain, publicRoot, showNotice, signIn } from "../lib/host.js";
import { Session } from "../lib/session.js";
import { slot } from "../lib/storage.js";
import { t } from "../lib/strings.js";
import { positionAt } from "../lib/timeline.js";
import { keepAwake } from "../lib/wake.js";
import { setUpBoard } from "./board.js";
import { setUpControls } from "./controls.js";
import { loadScreen } from "./screen.js";

const host = await signIn();
const { info } = host;
showInvitation(info);
keepAwake();

// The socket opens only now: the newest host drives, and until now this one had nothing to report.
const screen = await loadScreen(host);
const { media } = screen;
const session = new Session(ROOT, info.session, () => ({ role: "host", key: host.key }));
session.on("change", showCondition);
const welcome = await new Promise((resolve) => session.on("welcome", resolve));

continueFrom(positionAt(session.timeline, welcome.ts), media);
const driver = new Driver(media, session);
setUpControls(screen, driver, session.options);
setUpBoard(session, driver);
media.addEventListener("seeked", () => session.refresh());
media.addEventListener("error", () => showNotice((screen.problem = t("media_stopped"))));
media.addEventListener("play", () => {
  // Pressing play in a window that another has replaced takes the session back.
  if (!session.status.driving) session.connection.open();
});
session.on("status", ({ driving }) => driving || media.pause());

/** @param {SessionInfo} info */
function showInvitation({ session: code, show, options }) {
  const path = encodeURIComponent(code);
  const root = publicRoot();
  if (show?.title) {
    document.title = `${show.title} · ${document.title}`;
    for (const id of ["title", "slate-title"]) setText(byId(id), show.title);
  }
  setText(byId("code"), code);
  byId("code").classList.toggle("long", code.length > 8);
  const address = byId("address", HTMLAnchorElement);
  address.href = new URL(`join/${path}`, root).href;
  setText(address, (root.host + root.pathname).replace(/\/$/, ""));
  byId("qr", HTMLImageElement).src = new URL(`qr/${path}.svg?base=${encodeURIComponent(ROOT.href)}`, ROOT).href;
  byId("console", HTMLAnchorElement).href = new URL(`console/${path}`, ROOT).href;

  if (new URLSearchParams(location.search).get("phone") === "1" && !options.projector) {
    byId("phone", HTMLIFrameElement).src = new URL(`join/${path}?lang=${document.documentElement.lang}`, ROOT).href;
    byId("handset").hidden = false;
    document.body.classList.add("with-phone");
  }
  document.body.classList.toggle("projector", !!options.projector);
  byId("layout").hidden = byId("console").hidden = false;
}

/**
 * The session keeps the position, but pauses when its host goes. Whether to play on is this tab's own memory.
 * @param {number} position
 * @param {Media} media
 */
function continueFrom(position, media) {
  const memory = slot("sessionStorage", storageName("rate", info.session));
  const rate = session.timeline.rate || Number(memory.read() ?? 0);
  if (position > 0) media.currentTime = position;
  if (rate > 0 && !session.state.ended) {
    media.playbackRate = rate;
    tryToPlay(media);
  }
  window.addEventListener("pagehide", () => memory.write(media.paused ? undefined : media.playbackRate));
}

function showCondition() {
  const { condition } = session;
  const status = byId("status");
  status.dataset.status = condition;
  setText(status, t(`status.${condition === "no_host" ? "connecting" : condition}`));
  if (condition === "stopped") showNotice(explain(session.connection.reason));
  else showNotice(session.status.driving || condition === "ended" ? screen.problem : t("not_driving"));
}
