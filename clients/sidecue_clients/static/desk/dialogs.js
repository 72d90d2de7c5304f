// Reading or playing an item, adding a cue to a show, and the list of drafts.

/** @import { Draft } from "./draft.js" */
/** @import { Cue, Result } from "./types.js" */

import { ROOT } from "../lib/address.js";
import { byId, el, setChildren, setText } from "../lib/dom.js";
import { formatTime, parseTime } from "../lib/timeline.js";
import { call, explain, explained } from "../studio/request.js";
import { button, link, provenance } from "./parts.js";

const viewer = byId("viewer", HTMLDialogElement);
const video = byId("video", HTMLVideoElement);
const cueDialog = byId("cue", HTMLDialogElement);
const shows = byId("cue-show", HTMLSelectElement);

/** @type {Result | undefined} */
let viewed;
/** @type {Cue | undefined} */
let offered;
let isAdding = false;

/** @param {Result} result */
export async function view(result) {
  viewed = result;
  const original = link(result.url, "Open the original");
  setText(byId("viewer-title"), result.title);
  setChildren(byId("viewer-about"), provenance(result), original && provenance(result) && " · ", original);
  for (const id of ["viewer-problem", "viewer-text"]) setText(byId(id), "");
  video.hidden = !result.media;
  viewer.showModal();
  if (result.media) {
    video.src = new URL(`#t=${result.start ?? 0}`, new URL(result.media, ROOT)).href;
    // If the browser will not start it, its controls still can.
    video.play().catch(() => {});
  }
  try {
    const { text, cut } = await call("GET", `desk/items/${result.item}`);
    if (viewed === result) showText(text + (cut ? "\n\n[The rest is too long to show.]" : ""), result.excerpt.join(""));
  } catch (error) {
    if (viewed === result) setText(byId("viewer-problem"), explain(error));
  }
}

/**
 * @param {string} text
 * @param {string} excerpt
 */
function showText(text, excerpt) {
  const box = byId("viewer-text");
  const passage = excerpt.replace(/^…|…$/g, "");
  const at = passage ? text.indexOf(passage) : -1;
  if (at < 0) return setText(box, text);
  const mark = el("mark", {}, passage);
  setChildren(box, text.slice(0, at), mark, text.slice(at + passage.length));
  box.scrollTop = mark.offsetTop - 40;
}

video.addEventListener("error", () => setText(byId("viewer-problem"), "This recording is missing, or the browser cannot play it."));
viewer.addEventListener("close", () => {
  if (viewer.open) return;
  video.removeAttribute("src");
  video.load();
});

/** @param {Cue} cue */
export async function addCue(cue) {
  offered = cue;
  setChildren(byId("cue-preview"), el("b", {}, cue.title ?? cue.speaker), el("p", {}, cue.text));
  let problem = "";
  try {
    /** @type {{ id: string, title: string }[]} */
    const listed = await call("GET", "desk/shows");
    const chosen = shows.value;
    setChildren(shows, ...listed.map(({ id, title }) => el("option", { value: id, selected: id === chosen }, title)));
    if (!listed.length) problem = "There is no show yet. Make one under Shows.";
  } catch (error) {
    problem = explain(error);
  }
  setText(byId("cue-problem"), problem);
  cueDialog.showModal();
}

byId("cue-cancel").addEventListener("click", () => cueDialog.close());
byId("cue-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isAdding) return;
  const typed = byId("cue-start", HTMLInputElement).value.trim().replace(/\s*s$/, "");
  const start = parseTime(typed);
  if (Number.isNaN(start)) {
    const meant = typed.match(/^(\d+)[.,]([0-5]\d)$/);
    const advice = meant ? `${typed} could be seconds, or minutes and seconds. Write it like ${meant[1]}:${meant[2]}.` : "";
    return setText(byId("cue-problem"), advice || "Expected a time in the show, such as 1:30 or 90.");
  }
  const end = start + byId("cue-seconds", HTMLInputElement).valueAsNumber;
  isAdding = true;
  try {
    await call("POST", `desk/shows/${shows.value}/cues`, { start, end, body: offered });
  } catch (error) {
    return setChildren(byId("cue-problem"), ...explained(error));
  } finally {
    isAdding = false;
  }
  cueDialog.close();
  const editor = el("a", { href: new URL(`studio/shows/${shows.value}`, ROOT).href }, shows.selectedOptions[0].text);
  setChildren(byId("done"), "Added to ", editor, ` at ${formatTime(start)}`);
});

/** @param {Draft} draft */
export async function listDrafts(draft) {
  const dialog = byId("drafts", HTMLDialogElement);

  /** @param {() => Promise<unknown>} first */
  async function refresh(first) {
    try {
      await first();
      const rows = (await call("GET", "desk/drafts")).map(row);
      setChildren(byId("draft-list"), ...(rows.length ? rows : [el("li", { class: "muted" }, "A draft is saved as you write it.")]));
      setText(byId("drafts-problem"), "");
    } catch (error) {
      setText(byId("drafts-problem"), explain(error));
    }
  }

  /** @param {{ id: string, title: string, saved: number, revision: number }} listed */
  function row({ id, title, saved, revision }) {
    const name = title.trim() || "Untitled";
    const open = () => {
      dialog.close();
      draft.turnTo(id);
    };
    const remove = async () => {
      await call("DELETE", `desk/drafts/${id}`, { revision });
      if (id === draft.id) await draft.load(null);
      dialog.querySelector("button")?.focus();
    };
    const when = new Date(saved).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    return el(
      "li",
      {},
      el("div", { class: "about" }, button({ class: "title plain", dir: "auto" }, open, name), el("p", { class: "hint" }, when)),
      button({ class: "button danger", "aria-label": `Delete ${name}` }, () => confirm(`Delete “${name}” for good?`) && refresh(remove), "Delete"),
    );
  }

  await refresh(draft.save);
  dialog.showModal();
}
