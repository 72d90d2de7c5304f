import { pageSubject, ROOT } from "./lib/address.js";
import { ApiError, request, startPrivateSession } from "./lib/api.js";
import { byId, setText } from "./lib/dom.js";
import { explain } from "./lib/host.js";
import { t } from "./lib/strings.js";
import { formatTime, parseTime } from "./lib/timeline.js";

const id = pageSubject();
const start = byId("start", HTMLButtonElement);
const input = (/** @type {string} */ name) => byId(name, HTMLInputElement);

/** @param {unknown} error */
function report(error) {
  const code = error instanceof ApiError ? error.code : "other";
  setText(byId("problem"), code === "unknown_show" || code === "bad_key" ? t("watch.closed") : explain(code));
}

/**
 * @param {number} duration
 * @returns {[number, number] | null | undefined} Null for the whole show, undefined for times that make no sense.
 */
function readClip(duration) {
  const [from, to] = [input("clip-start").value.trim(), input("clip-end").value.trim()];
  if (!from && !to) return null;
  const [first, last] = [from ? parseTime(from) : 0, to ? parseTime(to) : duration];
  return first < last && first < duration ? [first, last] : undefined;
}

/** @param {number} duration */
async function begin(duration) {
  const clip = readClip(duration);
  if (clip === undefined) return setText(byId("problem"), t("clip.invalid"));
  start.disabled = true;
  try {
    const options = { pause_for_questions: input("pause").checked, projector: input("projector").checked, clip };
    const { session, key } = await startPrivateSession(ROOT, id, options);
    location.assign(new URL(`player/${session}${location.search}#${new URLSearchParams({ key })}`, ROOT));
  } finally {
    start.disabled = false;
  }
}

async function load() {
  /** @type {import("./lib/types.js").Show} */
  const show = await (await request(new URL(`api/shows/${encodeURIComponent(id)}`, ROOT))).json();
  if (show.title) setText(byId("title"), show.title);
  input("clip-end").placeholder = formatTime(show.duration);
  byId("form").addEventListener("submit", (event) => {
    event.preventDefault();
    begin(show.duration).catch(report);
  });
  byId("form").hidden = false;
}

load().catch(report);
