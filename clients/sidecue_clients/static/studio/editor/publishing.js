/** @import { Editor } from "./editor.js" */

import { ROOT } from "../../lib/address.js";
import { byId, setText } from "../../lib/dom.js";
import { call, explain } from "../request.js";
import { ask } from "./dialogs.js";
import { count } from "./words.js";

/**
 * Cues that nobody has read are aired only if the operator says so.
 * @param {Editor} editor
 */
export async function publish(editor) {
  const { draft } = editor;
  const [unread, button] = [byId("unread", HTMLInputElement), byId("confirm-publish", HTMLButtonElement)];
  let isSending = false;

  function draw() {
    const open = draft.items.filter(({ verdict }) => verdict === "open");
    const accepted = draft.items.filter(({ verdict }) => verdict === "accepted");
    const chosen = [...accepted, ...(unread.checked ? open : [])];
    const aired = chosen.filter(({ end }) => end > 0);
    const flagged = chosen.filter(({ key }) => editor.warnings.has(key)).length;
    const warning = draft.trouble || (draft.busy ? "Cues are being generated. Publish when they are ready." : flagged ? `Timing warnings on ${count(flagged, "cue")}. The filter “With warnings” lists them.` : "");
    setText(byId("publish-summary"), `${count(accepted.length, "cue")} accepted, ${draft.items.length - accepted.length - open.length} rejected, ${open.length} not reviewed.`);
    setText(byId("unread-label"), `Also air the ${count(open.length, "cue")} that nobody has reviewed`);
    setText(byId("publish-warning"), warning);
    setText(button, `Publish ${count(aired.length, "cue")}`);
    byId("unread-choice").hidden = !open.length;
    byId("publish-warning").hidden = !warning;
    button.disabled = isSending || !aired.length || draft.busy || !draft.saved;
  }

  button.onclick = async (event) => {
    event.preventDefault();
    isSending = true;
    draw();
    try {
      await call("POST", `${draft.path}/versions`, { revision: draft.revision, unread: unread.checked });
      location.assign(new URL(`${draft.path}/air`, ROOT));
    } catch (error) {
      setText(byId("publish-problem"), explain(error));
      isSending = false;
      await draft.sync();
    }
  };

  await draft.sync();
  unread.checked = false;
  unread.onchange = draw;
  setText(byId("publish-problem"), "");
  draw();
  draft.addEventListener("status", draw);
  await ask("publish");
  draft.removeEventListener("status", draw);
}
