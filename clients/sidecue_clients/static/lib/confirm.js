import { byId, setText } from "./dom.js";
import { settle } from "./steady.js";

/**
 * Ask before doing what cannot be undone, in the page's #confirm dialog.
 * @param {{ title: string, text: string, action: string }} words `action` names the button.
 * @returns {Promise<boolean>}
 */
export function confirmed({ title, text, action }) {
  const dialog = byId("confirm", HTMLDialogElement);
  setText(byId("confirm-title"), title);
  setText(byId("confirm-text"), text);
  setText(byId("confirm-yes"), action);
  dialog.returnValue = "";
  dialog.showModal();
  settle(dialog);
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }),
  );
}
