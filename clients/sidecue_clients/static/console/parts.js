/** @import { Cue } from "../lib/types.js" */
/** @import { Child } from "../lib/dom.js" */

import { headline, kindName } from "../lib/cues.js";
import { byId, el, icon, setText } from "../lib/dom.js";

/**
 * Ask before doing what cannot be undone.
 * @param {string} action Names the dialog and its button.
 * @param {string} consequence
 * @returns {Promise<boolean>}
 */
export function confirmed(action, consequence) {
  const dialog = byId("confirm", HTMLDialogElement);
  setText(byId("confirm-title"), `${action}?`);
  setText(byId("confirm-text"), consequence);
  setText(byId("confirm-yes"), action);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }),
  );
}

/**
 * A button in a row. Using it tends to remove it, so the keyboard's focus goes to the row's section.
 * @param {string} label
 * @param {string} subject Tells a screen reader which row the button belongs to.
 * @param {() => unknown} act
 */
export function rowButton(label, subject, act) {
  const button = el("button", { class: "button", type: "button", "aria-label": `${label}: ${subject}` }, label);
  button.addEventListener("click", async () => {
    const heading = button.closest("section")?.querySelector("h2");
    if ((await act()) !== false) heading?.focus({ preventScroll: true });
  });
  return button;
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
