// The viewer's name: choosing it, changing it, and erasing it.

/** @import { Viewer } from "./viewer.js" */

import { confirmed } from "../lib/confirm.js";
import { byId, setText } from "../lib/dom.js";
import { explain, t } from "../lib/strings.js";

/**
 * @param {string | null} madeUp Offered beside the field. With null the server names everyone, and there is no field.
 * @returns {Promise<string | undefined>}
 */
export function askName(madeUp) {
  const input = byId("first-name", HTMLInputElement);
  byId("naming").hidden = byId("made-up").hidden = input.disabled = madeUp === null;
  if (madeUp) setText(byId("made-up"), t("join.as", { name: madeUp }));
  return new Promise((resolve) => {
    byId("made-up").onclick = () => resolve(madeUp ?? undefined);
    byId("join-form").onsubmit = (event) => {
      event.preventDefault();
      resolve(input.value.trim() || madeUp || undefined);
    };
  });
}

/** @param {Viewer} viewer */
export function setUpRenaming(viewer) {
  const { session } = viewer;
  const dialog = byId("name-dialog", HTMLDialogElement);
  const input = byId("new-name", HTMLInputElement);
  const complain = (/** @type {string} */ problem) => setText(byId("name-problem"), problem);

  /** @param {string} problem */
  function open(problem) {
    input.value = viewer.name;
    complain(problem);
    if (!dialog.open) dialog.showModal();
    input.select();
  }

  byId("rename").addEventListener("click", () => open(""));
  byId("name-form").addEventListener("submit", (event) => {
    event.preventDefault();
    complain(viewer.rename(input.value) ? "" : explain("offline"));
  });
  session.on("welcome", ({ name_refused }) => name_refused && open(explain("bad_name")));
  session.on("renamed", () => dialog.close());
  session.on("error", ({ code, cue }) => dialog.open && !cue && complain(explain(code)));
}

/** @param {Viewer} viewer */
export function setUpForgetting(viewer) {
  byId("forget").addEventListener("click", async () => {
    const words = { title: t("forget"), text: t("forget.text"), action: t("forget.yes") };
    while (await confirmed(words)) {
      try {
        return await viewer.forget();
      } catch (error) {
        words.text = explain(error);
      }
    }
  });
}
