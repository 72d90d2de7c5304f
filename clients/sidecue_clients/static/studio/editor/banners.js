// Whether the work is saved, how the job is going, and what to do if either has failed.

/** @import { Draft } from "./draft.js" */

import { ROOT, storageName } from "../../lib/address.js";
import { byId, el, setChildren, setText } from "../../lib/dom.js";
import { slot } from "../../lib/storage.js";
import { explained } from "../request.js";
import { _, stepOf } from "../strings.js";

/** @param {Draft} draft */
export function showBanners(draft) {
  let shown = "";

  function draw() {
    const { job, trouble } = draft;
    const isDeleted = trouble?.code === "unknown_show";
    setText(byId("saved"), isDeleted || draft.isTyping || (!draft.saved && draft.isStuck) ? _("Not saved") : draft.saved ? _("Saved") : _("Saving…"));
    byId("undo", HTMLButtonElement).disabled = !draft.canUndo;
    byId("redo", HTMLButtonElement).disabled = !draft.canRedo;
    byId("job").hidden = !draft.busy;
    byId("job-share", HTMLProgressElement).value = job.share;
    setText(byId("job-note"), `${stepOf(job).replace(/\.$/, "")}…`);

    const failure = trouble?.message ?? (job.state === "failed" ? job.note : "");
    if (failure === shown) return;
    shown = failure;
    byId("failure").hidden = !failure;
    if (isDeleted) return say(_("This show has been deleted, so nothing here can be saved."), link("studio", _("Back to the shows")));
    if (!trouble) return say(_("No cues could be generated: {note}", { note: job.note }), link(`${draft.path}/settings`, _("Files and settings")));
    const [cause, remedy] = explained(trouble);
    say(`${cause}${_("Your changes stay in this browser, and are saved as soon as that is put right.")}`, remedy);
  }

  draft.addEventListener("status", draw);
}

/**
 * Why there are fewer questions than were asked for. Once it is closed, it stays among the notes.
 * @param {Draft} draft
 * @param {string | null} reason
 */
export function showFewer(draft, reason) {
  const closed = slot("sessionStorage", storageName("fewer", draft.path));
  setText(byId("fewer-note"), reason ?? "");
  byId("fewer").hidden = !reason || closed.read() === reason;
  byId("hide-fewer").onclick = () => (closed.write(reason), (byId("fewer").hidden = true), byId("queue").focus());
}

/**
 * @param {string} sentence
 * @param {import("../../lib/dom.js").Child} remedy
 */
const say = (sentence, remedy) => setChildren(byId("failure"), el("span", { class: "sentence" }, sentence), remedy);

/**
 * @param {string} path
 * @param {string} words
 */
const link = (path, words) => el("a", { href: new URL(path, ROOT).href }, words);
