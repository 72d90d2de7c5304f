/** @import { Editor } from "./editor.js" */

import { ROOT } from "../../lib/address.js";
import { byId, el, setChildren, setText } from "../../lib/dom.js";
import { ask } from "../dialog.js";
import { call, explain } from "../request.js";
import { _ } from "../strings.js";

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
    const unfinished = draft.items.filter(({ verdict }) => verdict === "unfinished").length;
    const warnings = [
      draft.trouble && explain(draft.trouble),
      draft.busy && _("cues are being generated; publish when they are ready"),
      unfinished > 0 && _("{count} cue is unfinished, and is left out.|{count} cues are unfinished, and are left out.", { count: unfinished }),
      flagged > 0 && _("{count} cue has a warning. The filter “With warnings” lists it.|{count} cues have warnings. The filter “With warnings” lists them.", { count: flagged }),
    ];
    const rejected = draft.items.length - accepted.length - open.length - unfinished;
    setText(byId("publish-summary"), _("Accepted: {accepted}. Rejected: {rejected}. Not reviewed: {open}.", { accepted: accepted.length, rejected, open: open.length }));
    setText(byId("unread-label"), _("Also air the cue that nobody has reviewed|Also air the {count} cues that nobody has reviewed", { count: open.length }));
    setChildren(byId("publish-warning"), ...warnings.map((warning) => warning && el("p", { class: "warning sentence" }, warning)));
    setText(button, _("Publish {count} cue|Publish {count} cues", { count: aired.length }));
    byId("unread-choice").hidden = !open.length;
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
