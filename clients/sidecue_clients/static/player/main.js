/** @import { SessionInfo } from "../lib/types.js" */

import { ROOT } from "../lib/address.js";
import { byId, setText } from "../lib/dom.js";
import { flashNotice, hostPage, signIn } from "../lib/host.js";
import { t } from "../lib/strings.js";
import { isQuestion } from "../lib/timeline.js";
import { keepAwake } from "../lib/wake.js";
import { setUpBoard } from "./board.js";
import { setUpLobby, showInvitation } from "./lobby.js";
import { setUpPodium } from "./podium.js";
import { playShow } from "./show.js";

async function main() {
  const host = await signIn();
  layOut(host.info);
  showInvitation(host.info);
  keepAwake();

  const { session, driver, media, welcome } = await playShow(host);
  setUpLobby(session, driver, welcome);
  setUpBoard(session, driver, media);
  setUpPodium(session, host);
  session.on("change", () => {
    document.body.dataset.scene = scene();
    byId("status").dataset.status = condition();
    setText(byId("status"), t(`status.${condition()}`));
  });
  session.refresh();
  if (host.info.left_out > 0) flashNotice(t("left_out", { count: host.info.left_out }));

  function scene() {
    const asking = session.current({ hurry: true }).some(isQuestion);
    if (session.state.ended && !asking) return "podium";
    const untouched = media.paused && media.currentTime <= driver.first + 0.1;
    return session.inLobby && untouched && !asking && !session.options.projector ? "lobby" : "show";
  }

  /** With a delay the phones follow behind, so the window that drives speaks of its own video. */
  function condition() {
    const { condition, status } = session;
    if (!status.driving || !["no_host", "soon", "paused", "live"].includes(condition)) return condition;
    return driver.playing || session.state.ending ? "live" : scene() === "lobby" ? "soon" : "paused";
  }
}

/** @param {SessionInfo} info */
function layOut({ session, show, options }) {
  if (show?.title) {
    document.title = `${show.title} · ${document.title}`;
    for (const id of ["title", "slate-title", "lobby-title"]) setText(byId(id), show.title);
  }
  if (new URLSearchParams(location.search).get("phone") === "1" && !options.projector) {
    const page = `join/${encodeURIComponent(session)}?lang=${document.documentElement.lang}`;
    byId("phone", HTMLIFrameElement).src = new URL(page, ROOT).href;
    byId("handset").hidden = false;
    document.body.classList.add("with-phone");
  }
  document.body.classList.toggle("projector", !!options.projector);
  byId("console", HTMLAnchorElement).href = hostPage("console", { session });
  byId("layout").hidden = byId("console").hidden = false;
}

main();
