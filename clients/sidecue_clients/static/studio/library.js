// Searching the library, and its thumbnails.

import { byId } from "../lib/dom.js";
import { call } from "./request.js";

const TYPING_MS = 200;

const input = byId("search", HTMLInputElement);
let timer = 0;

input.addEventListener("input", typed);
if (input.value) typed(); // Before this script came, or before going back to the page.

function typed() {
  input.form?.toggleAttribute("data-touched", input.value !== "");
  clearTimeout(timer);
  timer = setTimeout(search, TYPING_MS);
}

input.form?.addEventListener("submit", (event) => (event.preventDefault(), search()));

async function search() {
  const q = input.value;
  /** @type {{ id: string }[] | undefined} */
  const shows = await call("GET", `studio/shows?${new URLSearchParams({ q })}`).catch(() => undefined);
  if (!shows || q !== input.value) return;
  const found = new Set(shows.map(({ id }) => id));
  for (const row of byId("library").querySelectorAll("li")) row.hidden = !found.has(row.dataset.show ?? "");
  byId("no-match").hidden = found.size > 0;
}

// A file of sound alone has no picture, and shows its initial instead.
for (const image of byId("library").querySelectorAll("img")) {
  image.addEventListener("error", () => image.remove());
  if (image.complete && image.currentSrc && !image.naturalWidth) image.remove();
}
