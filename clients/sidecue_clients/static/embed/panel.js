// What the custom element shows before a viewer is in: its frame, the way in, and why there is none.

/** @import { Invitation } from "../lib/types.js" */
/** @import { SidecuePanel } from "../types/embed.js" */

import { ROOT } from "../lib/address.js";
import { fetchInvitation, request } from "../lib/api.js";
import { retryDelay } from "../lib/connection.js";
import { actionButton, el, setChildren } from "../lib/dom.js";
import { explain, t, useStrings } from "../lib/strings.js";
import { Viewer, viewerMemory } from "../phone/viewer.js";
import { showGame } from "./game.js";

const LOOK_AGAIN_MS = 60_000;
const SHEETS = ["colours", "base", "controls", "cues", "questions", "leaderboard", "panel"];
const STYLES = [...SHEETS.map((name) => `static/css/${name}`), "theme"];

/** @type {{ language: string, strings: Record<string, string>, privacy_url: string | null } | undefined} */
let words;

/**
 * All the panels of a page speak the language of the first.
 * @param {Element} host
 */
export async function loadWords(host) {
  const url = new URL("strings.json", ROOT);
  url.searchParams.set("lang", host.closest("[lang]")?.getAttribute("lang") ?? "");
  const loaded = words ?? (await (await request(url)).json());
  words ??= loaded;
  if (words === loaded) useStrings(loaded.language, loaded.strings);
}

/**
 * @param {SidecuePanel} host
 * @param {string} code
 * @param {AbortSignal} signal Ends it.
 * @param {() => void} restart
 */
export async function showPanel(host, code, signal, restart) {
  const frame = await drawFrame(/** @type {ShadowRoot} */ (host.shadowRoot));
  const privacy = () => words?.privacy_url && el("a", { href: words.privacy_url, target: "_blank", rel: "noopener" }, t("privacy"));
  /** @type {(type: string, detail: object) => void} */
  const emit = (type, detail) => void host.dispatchEvent(new CustomEvent(`sidecue-${type}`, { detail, bubbles: true }));
  /** @type {(reason: string, retry?: string) => void} */
  const stop = (reason, retry) => {
    const button = retry && actionButton("button primary", restart, t(retry));
    setChildren(frame, el("div", { class: "idle" }, el("p", { role: "status" }, explain(reason)), button));
  };
  /** A series goes on, and a game may be played again, while the page stays open. */
  const awaitNextGame = (/** @type {string | null} */ last) => {
    setTimeout(async () => {
      const found = signal.aborted || document.hidden ? null : await invitationTo(code).catch(() => null);
      if (signal.aborted) return;
      if (found?.session && found.session !== last && !found.ended) restart();
      else awaitNextGame(last);
    }, LOOK_AGAIN_MS * (0.5 + Math.random()));
  };

  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const invitation = await invitationTo(code);
      if (signal.aborted) return;
      const { session, ended, locked } = invitation;
      const series = invitation.series?.series;
      const known = session && viewerMemory(series ?? session).read()?.token;
      if (!session || (!known && (ended || locked))) {
        stop(locked ? "locked" : series ? "off_air" : "ended", "try_again");
        return awaitNextGame(null);
      }
      const name = known ? undefined : await askName(frame, invitation, privacy());
      const viewer = new Viewer(session, { name, series });
      signal.addEventListener("abort", () => viewer.session.close());
      viewer.session.on("recap", () => awaitNextGame(session));
      return showGame({ host, frame, viewer, privacy: privacy(), signal, emit, stop, restart });
    } catch (error) {
      if (signal.aborted) return;
      const { code: reason = "offline", message } = /** @type {Error & { code?: string }} */ (error);
      emit("error", { code: reason, message });
      if (reason === "unknown_session") return stop(reason, "try_again");
      stop(reason);
      await new Promise((resolve) => setTimeout(resolve, retryDelay(failures)));
    }
  }
}

/**
 * @param {string} code
 * @returns {Promise<Invitation>} To the game that a code has led to, after any that were played again.
 */
async function invitationTo(code) {
  const invitation = await fetchInvitation(ROOT, code);
  return invitation.next ? invitationTo(invitation.next) : invitation;
}

/** @param {ShadowRoot} root */
async function drawFrame(root) {
  const sheets = STYLES.map((name) => el("link", { rel: "stylesheet", href: new URL(`${name}.css`, ROOT).href }));
  const frame = el("section", { class: "panel", part: "panel", lang: words?.language, "aria-label": t("home.title") });
  setChildren(root, ...sheets, frame);
  await Promise.all(sheets.map((sheet) => new Promise((resolve) => (sheet.onload = sheet.onerror = resolve))));
  return frame;
}

/**
 * Nothing is stored, here or on the server, until the viewer has chosen to join.
 * @param {HTMLElement} frame
 * @param {Invitation} invitation
 * @param {import("../lib/dom.js").Child} privacy
 * @returns {Promise<string | undefined>}
 */
function askName(frame, { title, name, nicknames }, privacy) {
  const input = el("input", { maxlength: 64, autocomplete: "nickname", placeholder: name, dir: "auto" });
  const form = el(
    "form",
    { class: "entry" },
    title && el("p", { class: "eyebrow", dir: "auto" }, title),
    el("h2", {}, t("home.title")),
    !nicknames && el("label", { class: "field" }, t("your_name"), input),
    el("button", { class: "button primary" }, t("home.join")),
    el("p", { class: "small-print" }, `${t("join.notice")} `, privacy),
  );
  // Many players take keys such as space and "f" from the whole page, and cannot see that a field has the focus.
  for (const type of ["keydown", "keyup", "keypress"]) input.addEventListener(type, (event) => event.stopPropagation());
  setChildren(frame, form);
  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      resolve(nicknames ? undefined : input.value.trim() || name);
    });
  });
}
