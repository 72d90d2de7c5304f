/** @import { Cue } from "../lib/types.js" */
/** @import { Child } from "../lib/dom.js" */

import { inWords } from "../lib/answers.js";
import { confirmed } from "../lib/confirm.js";
import { headline, kindName } from "../lib/cues.js";
import { el, icon } from "../lib/dom.js";
import { settle } from "../lib/steady.js";
import { t } from "../lib/strings.js";

/**
 * @param {string} action Names the dialog and its button.
 * @param {string} text The consequence.
 */
export function areYouSure(action, text) {
  return confirmed({ title: t("console.ask", { action }), text, action });
}

/** Rows have moved, or are about to, so the pointer may be over another's button. */
export function settleRows() {
  for (const list of document.querySelectorAll(".cues .rows")) settle(list);
}

/**
 * A button in a row. Using it tends to remove it, so the keyboard's focus goes to the row's section.
 * @param {string} label
 * @param {string} subject Tells a screen reader which row the button belongs to.
 * @param {() => unknown} act
 */
export function rowButton(label, subject, act) {
  const button = el("button", { class: "button", type: "button", "aria-label": `${label}: ${subject}` }, label);
  button.addEventListener("click", async (event) => {
    if (event.detail > 1) return; // The second click of a double click.
    const heading = button.closest("section")?.querySelector("h2");
    settleRows();
    if ((await act()) !== false) heading?.focus({ preventScroll: true });
  });
  return button;
}

/**
 * What a question offers to choose from.
 * @param {Cue} cue
 */
export function choices(cue) {
  if (cue.kind === "estimate") return `${inWords(cue, cue.min ?? 0)} – ${inWords(cue, cue.max ?? 0)}`;
  return cue.options?.join(" · ");
}

/**
 * @param {Cue} cue
 * @param {Child[]} details
 */
export function describe(cue, ...details) {
  return el(
    "div",
    { class: "about" },
    el("p", { class: "eyebrow" }, icon(cue.kind), kindName(cue)),
    el("p", { class: "headline", dir: "auto" }, headline(cue)),
    ...details,
  );
}
