// Adds a show, or changes its files and settings. Then it has the cues generated, and opens the editor.

import { ROOT } from "../lib/address.js";
import { byId, setText } from "../lib/dom.js";
import { call, explain, upload } from "./request.js";

const form = byId("show-form", HTMLFormElement);
const input = (/** @type {string} */ id) => byId(id, HTMLInputElement);
// The small files go first, so that a fault in one shows before the video is sent.
const pickers = ["subtitles", "glossary", "video"].map(input);
let sending = false;

form.addEventListener("input", () => form.toggleAttribute("data-touched", true));
addEventListener("beforeunload", (event) => sending && event.preventDefault());

for (const picker of pickers) {
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    const tooLarge = file && file.size > Number(picker.dataset.limit);
    picker.setCustomValidity(tooLarge ? `This file is larger than the limit of ${picker.dataset.words}.` : "");
    picker.reportValidity();
    if (file && picker.id !== "glossary") input("title").value ||= file.name.replace(/(\.[a-z]{2}(-[A-Za-z]{2})?)?\.\w+$/, "").replaceAll("_", " ").slice(0, 200);
  });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (sending) return;
  if (!form.dataset.show && !input("media").value && !input("video").value && !input("subtitles").value) {
    return setText(byId("problem"), "Choose a video or subtitles, or give the video’s address.");
  }
  setSending(true);
  let path = form.dataset.show && `studio/shows/${form.dataset.show}`;
  try {
    if (path) await revise(path);
    else path = `studio/shows/${(await call("POST", "studio/shows", details())).id}`;
    await sendFiles(path);
    await call("POST", `${path}/generate`);
    sending = false;
    location.assign(new URL(path, ROOT));
  } catch (error) {
    if (path && !form.dataset.show) await call("POST", `${path}/delete`).catch(() => {});
    setSending(false);
    setText(byId("problem"), explain(error));
  }
});

// Going back restores the page as it was left.
addEventListener("pageshow", () => setSending(false));

/** @param {boolean} now */
function setSending(now) {
  sending = now;
  byId("uploading").hidden = !now;
  byId("send", HTMLButtonElement).disabled = now;
  setText(byId("problem"), "");
}

function details() {
  return {
    title: input("title").value.trim(),
    media: input("media").value || null,
    language: byId("language", HTMLSelectElement).value || null,
    date: input("date").value || null,
    home: input("home").value.trim() || null,
    density: input("density").valueAsNumber || null,
    games_over_tragedy: input("tragedy").checked,
  };
}

/** @param {string} path */
async function revise(path) {
  const saved = await call("POST", `${path}/settings`, { details: details(), revised: Number(form.dataset.revised) });
  form.dataset.revised = saved.revised;
}

/** @param {string} path */
async function sendFiles(path) {
  const [removed, sent] = [new FormData(form).getAll("remove"), byId("sent", HTMLProgressElement)];
  for (const { id, files } of pickers) {
    const file = files?.[0];
    if (file) {
      sent.value = 0;
      setText(byId("step"), `Sending ${file.name}`);
      await upload(`${path}/files/${id}`, file, (share) => (sent.value = share));
    } else if (removed.includes(id)) {
      await call("DELETE", `${path}/files/${id}`);
    }
  }
}
