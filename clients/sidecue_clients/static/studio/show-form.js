// Adds a show, or changes its files and settings, in one request. Then it opens the editor.

import { ROOT, storageName } from "../lib/address.js";
import { byId, el, setChildren, setText } from "../lib/dom.js";
import { slot } from "../lib/storage.js";
import { ask } from "./dialog.js";
import { FileField } from "./file-field.js";
import { call, codeOf, explained } from "./request.js";
import { _ } from "./strings.js";

const GLOSSARY = /\.(csv|tsv|xlsx)$/i;
const SUBTITLES = /\.(srt|vtt|ttml|dfxp|xml|itt|stl|scc|ass|ssa|smi|sami|sbv|txt)$/i;

const form = byId("show-form", HTMLFormElement);
const input = (/** @type {string} */ id) => byId(id, HTMLInputElement);
const complain = (/** @type {unknown} */ error) => setChildren(byId("problem"), ...(error ? explained(error) : []));
const [subtitles, glossary, video] = ["subtitles", "glossary", "video"].map((kind) => new FileField(kind, complain));
// The small files come first, so that a fault in one shows without waiting for the video.
const fields = [subtitles, glossary, video];
const track = /** @type {HTMLSelectElement | null} */ (document.getElementById("track"));
let [sending, saved] = [false, false];

/** @type {ReturnType<typeof slot<Record<string, string | boolean>>>} What was typed and is not saved, by field. */
const typed = slot("sessionStorage", storageName("show-form", form.dataset.show ?? ""));
for (const [id, value] of Object.entries(typed.read() ?? {})) {
  const field = document.getElementById(id);
  if (field) Object.assign(field, typeof value === "boolean" ? { checked: value } : { value });
  byId("unsaved").hidden = false;
}
byId("drop-unsaved").addEventListener("click", () => (typed.write(undefined), location.replace(location.href)));
form.addEventListener("input", ({ target }) => {
  const { id, type, value, checked } = /** @type {HTMLInputElement} */ (target);
  form.toggleAttribute("data-touched", true);
  if (id && type !== "file") typed.write({ ...typed.read(), [id]: type === "checkbox" ? checked : value });
});
addEventListener("beforeunload", (event) => !saved && fields.some(({ file }) => file) && event.preventDefault());
// Going back restores the page as it was left.
addEventListener("pageshow", ({ persisted }) => persisted && saved && location.replace(location.href));

for (const field of [subtitles, video]) {
  field.picker.addEventListener("change", () => {
    form.toggleAttribute("data-touched", true);
    if (field.file) input("title").value ||= field.file.name.replace(/(\.[a-z]{2}(-[A-Za-z]{2})?)?\.\w+$/, "").replaceAll("_", " ").slice(0, 200);
  });
}

if (track) offerTracks(track);

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dropping");
});
addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || form.classList.remove("dropping"));
addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  form.classList.remove("dropping");
  if (!files.length) return;
  event.preventDefault();
  if (sending) return;
  const aimedAt = files.length === 1 && fields.find(({ picker }) => picker === event.target);
  const taken = new Map(files.toReversed().map((file) => [aimedAt || (GLOSSARY.test(file.name) ? glossary : SUBTITLES.test(file.name) ? subtitles : video), file]));
  for (const [field, file] of taken) field.choose(file);
  const left = files.filter((file) => ![...taken.values()].includes(file)).map(({ name }) => name);
  if (left.length) setText(byId("problem"), _("A show takes one file of each kind. Left out: {names}", { names: left.join(", ") }));
  form.scrollIntoView({ block: "nearest" });
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (sending) return;
  if (!form.dataset.show && !input("media").value && !video.file && !subtitles.file) {
    return setText(byId("problem"), _("Choose a video or subtitles, or give the video’s address."));
  }
  setSending(true);
  complain(undefined);
  try {
    const show = await save({ details: details(), files: await files() });
    if (!show) return setSending(false);
    typed.write(undefined);
    saved = true;
    location.assign(new URL(`studio/shows/${show}`, ROOT));
  } catch (error) {
    if (codeOf(error) === "unknown_upload") for (const field of fields) field.forget();
    setSending(false);
    complain(error);
  }
});

/** @param {HTMLSelectElement} menu */
async function offerTracks(menu) {
  /** @type {{ number: number, language: string, title: string, is_partial: boolean, is_readable: boolean }[]} */
  const tracks = await call("GET", `studio/shows/${form.dataset.show}/tracks`).catch(() => []);
  if (!tracks.length) return;
  const chosen = String(typed.read()?.track ?? menu.value);
  const options = tracks.map(({ number, language, title, is_partial, is_readable }) => {
    const about = [language, title, is_partial && _("not the full dialogue"), !is_readable && _("cannot be read as text")];
    return el("option", { value: String(number), disabled: !is_readable }, [_("Track {number}", { number }), ...about].filter(Boolean).join(" · "));
  });
  setChildren(menu, menu.options[0], ...options);
  menu.value = chosen;
  // A new file ends the choice.
  const show = () => (byId("tracks").hidden = !!(video.file || subtitles.file));
  form.addEventListener("change", show);
  show();
}

/** @param {boolean} now */
function setSending(now) {
  sending = now;
  byId("send", HTMLButtonElement).disabled = now;
}

function details() {
  const number = (/** @type {string} */ id) => (input(id).value === "" ? null : input(id).valueAsNumber);
  return {
    title: input("title").value.trim(),
    media: input("media").value || null,
    language: byId("language", HTMLSelectElement).value || null,
    date: input("date").value || null,
    home: input("home").value.trim() || null,
    density: number("density"),
    questions: number("questions"),
    track: track?.value ? Number(track.value) : null,
    ask_afterwards: input("afterwards").checked,
    games_over_tragedy: input("tragedy").checked,
  };
}

async function files() {
  /** @type {Record<string, string | null>} */
  const changed = Object.fromEntries(new FormData(form).getAll("remove").map((kind) => [kind, null]));
  for (const field of fields) if (field.file) changed[field.kind] = await field.uploaded(field.file);
  return changed;
}

/**
 * @param {object} change
 * @returns {Promise<string | undefined>} The show's id, unless the operator thought better of it.
 */
async function save(change) {
  const { show, revised } = form.dataset;
  if (!show) return (await call("POST", "studio/shows", change)).id;
  try {
    await call("POST", `studio/shows/${show}/settings`, { ...change, revised: Number(revised) });
    return show;
  } catch (error) {
    if (codeOf(error) !== "other_programme") throw error;
    const choice = await ask("other-programme");
    return choice ? save({ ...change, old_cues: choice }) : undefined;
  }
}
