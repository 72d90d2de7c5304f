// Follows the download of the models.

import { byId, setText } from "../lib/dom.js";
import { call } from "./request.js";

const POLL_MS = 1000;

async function follow() {
  const job = await call("GET", "studio/setup/progress").catch(() => null);
  if (job && job.state !== "running") return location.reload();
  if (job) setText(byId("fetching-note"), job.note);
  setTimeout(follow, POLL_MS);
}

follow();
