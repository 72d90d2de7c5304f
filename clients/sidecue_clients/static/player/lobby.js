// The invitation, and the names that arrive before the show.

/** @import { Driver } from "../lib/driver.js" */
/** @import { Session } from "../lib/session.js" */
/** @import { Message, SessionInfo } from "../lib/types.js" */

import { ROOT } from "../lib/address.js";
import { countdown } from "../lib/countdown.js";
import { byId, el, keyedList, setText } from "../lib/dom.js";
import { publicRoot } from "../lib/host.js";
import { t } from "../lib/strings.js";

/** @param {SessionInfo} info */
export function showInvitation({ session, options }) {
  const code = options.series ?? session;
  const path = encodeURIComponent(code);
  const root = publicRoot();
  setText(byId("code"), code);
  byId("code").classList.toggle("long", code.length > 8);
  // At most this many ems, in a wide bold font, so that the code is never broken over two lines.
  byId("code").style.setProperty("--ems", String(0.88 * code.length + 0.26 * code.replace(/[^mw]/gi, "").length));
  const address = byId("address", HTMLAnchorElement);
  address.href = new URL(`join/${path}`, root).href;
  setText(address, (root.host + root.pathname).replace(/\/$/, ""));
  byId("qr", HTMLImageElement).src = new URL(`qr/${path}.svg?base=${encodeURIComponent(ROOT.href)}`, ROOT).href;
}

/**
 * @param {Session} session
 * @param {Driver} driver
 * @param {Message} welcome
 */
export function setUpLobby(session, driver, welcome) {
  const showNames = keyedList(byId("arrivals"), (/** @type {string} */ name) => ({
    element: el("li", { class: `tone-${toneOf(name)}` }, el("bdi", {}, name)),
  }));
  const arrived = (/** @type {{ names?: string[] } | undefined} */ arrivals) => {
    const names = [...new Set(arrivals?.names)];
    showNames(names);
    byId("nobody").hidden = names.length > 0;
  };
  let timer = 0;
  const showCountdown = () => {
    const wait = countdown(session);
    byId("starts").hidden = !wait;
    setText(byId("starts-text"), wait?.text ?? "");
    setText(byId("countdown"), wait?.clock ?? "");
    clearTimeout(timer);
    if (wait) timer = setTimeout(showCountdown, wait.changesIn);
  };
  arrived(welcome.arrivals);
  session.on("welcome", ({ arrivals }) => arrived(arrivals));
  session.on("arrivals", ({ names }) => arrived({ names }));
  session.on("change", () => {
    const { locked, schedule } = session.state;
    document.body.classList.toggle("locked", locked);
    document.body.classList.toggle("scheduled", !!schedule);
    byId("start").hidden = byId("seek", HTMLInputElement).disabled = !!schedule;
    showCountdown();
    setText(byId("viewers"), t("viewers", { count: session.status.viewers }));
  });
  byId("start").addEventListener("click", () => {
    if (!driver.playing) driver.toggle();
    byId("play").focus();
  });
}

/**
 * One of four colours, which a name keeps as others arrive.
 * @param {string} name
 */
function toneOf(name) {
  return [...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % 4;
}
