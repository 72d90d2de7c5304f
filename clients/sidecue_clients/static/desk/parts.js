// Small parts that the desk's views share.

/** @import { Attributes, Child } from "../lib/dom.js" */
/** @import { Source } from "./types.js" */

import { el } from "../lib/dom.js";
import { formatTime } from "../lib/timeline.js";

/**
 * @param {Attributes} attributes
 * @param {() => void} act
 * @param {Child[]} children
 */
export function button(attributes, act, ...children) {
  const made = el("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", act);
  return made;
}

/**
 * Only a web address becomes a link.
 * @param {string | undefined} url
 * @param {string} text
 */
export function link(url, text) {
  return url && /^https?:\/\//i.test(url) ? el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text) : null;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} date A year, a month or a day, in ISO 8601. */
export function formatDate(date) {
  const day = new Date(date);
  if (date.length <= 4 || Number.isNaN(day.getTime())) return date;
  return day.toLocaleDateString("en-GB", { timeZone: "UTC", year: "numeric", month: "short", day: date.length > 7 ? "numeric" : undefined });
}

/** @param {Source} source */
export function provenance({ source, date, start }) {
  return [source, date && formatDate(date), start != null && `at ${formatTime(start)}`].filter(Boolean).join(" · ");
}

/**
 * Draws again, and gives the focus back to the control with the same `data-key`.
 * @param {Element} parent
 * @param {() => void} draw
 * @param {HTMLElement} fallback Gets the focus if that control has gone.
 */
export function keepingFocus(parent, draw, fallback) {
  const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  draw();
  if (!key || parent.contains(document.activeElement)) return;
  const same = /** @type {HTMLElement | null} */ (parent.querySelector(`[data-key="${CSS.escape(key)}"]`));
  (same ?? fallback).focus({ preventScroll: true });
}

/**
 * Runs `work` once at a time. Calls that come meanwhile lead to one more run, and wait for it.
 * @param {() => Promise<void>} work
 */
export function oneAtATime(work) {
  /** @type {Promise<void> | null} */
  let running = null;
  let wanted = false;
  async function run() {
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    wanted = true;
    return (running ??= run());
  };
}

/**
 * Calls `act` after a pause, and every so often if no pause comes.
 * @param {() => void} act
 * @param {number} pause In milliseconds.
 */
export function afterPause(act, pause) {
  let timer = 0;
  let since = 0;
  return () => {
    since ||= Date.now();
    clearTimeout(timer);
    timer = setTimeout(() => {
      since = 0;
      act();
    }, Math.min(pause, since + 5 * pause - Date.now()));
  };
}
