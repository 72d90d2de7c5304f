// The desk: a draft on one side, and the archive on the other.

/** @import { Actions } from "./types.js" */

import { byId, setText } from "../lib/dom.js";
import { followArchive } from "./archive.js";
import { addCue, listDrafts, view } from "./dialogs.js";
import { Draft } from "./draft.js";
import { Search } from "./search.js";
import { followDraft } from "./suggestions.js";

const TABS = ["suggested", "archive"];

/** @type {Actions} */
const actions = {
  view,
  addCue,
  cite: (source, quotation) => setText(byId("done"), `Cited as [${draft.cite(source, quotation)}]`),
  lookUp(named) {
    search.aimAt(named);
    showTab("archive");
  },
};
const search = new Search(actions);
const suggest = followDraft(() => draft.words, actions);
/** @type {Draft} */
const draft = new Draft(suggest);
followArchive(() => {
  suggest(true);
  // Results that someone is reading stay as they are.
  if (!byId("archive").hidden && byId("explorer").hidden) search.run();
});

/** @param {string} shown */
function showTab(shown) {
  for (const id of TABS) {
    byId(id).hidden = id !== shown;
    byId(`${id}-tab`).setAttribute("aria-selected", String(id === shown));
    byId(`${id}-tab`).tabIndex = id === shown ? 0 : -1;
  }
  byId(`${shown}-tab`).focus();
  if (shown === "archive") search.run();
}

for (const [at, id] of TABS.entries()) {
  byId(`${id}-tab`).addEventListener("click", () => showTab(id));
  byId(`${id}-tab`).addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") showTab(TABS[1 - at]);
  });
}
byId("new-draft").addEventListener("click", () => draft.turnTo(null));
byId("open-drafts").addEventListener("click", () => listDrafts(draft));
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  draft.save();
});
draft.load(new URLSearchParams(location.search).get("draft"));
