// What the studio's plain pages need: local times, printing, and the progress of jobs.

import { call } from "./request.js";
import { _, stepOf } from "./strings.js";

const POLL_MS = 1000;
const { lang } = document.documentElement;
/** The browser's own way of writing dates, if it is a region of the page's language. */
const LOCALE = navigator.languages.find((one) => one.split("-")[0] === lang) ?? lang;
const FORMS = {
  date: new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeStyle: "short" }),
  time: new Intl.DateTimeFormat(LOCALE, { timeStyle: "medium" }),
};

for (const time of document.querySelectorAll("time")) {
  const moment = new Date(Number(time.dataset.at));
  time.dateTime = moment.toISOString();
  time.textContent = FORMS[time.dataset.form === "time" ? "time" : "date"].format(moment);
}

document.getElementById("print")?.addEventListener("click", () => print());

async function followJobs() {
  const shown = [...document.querySelectorAll(".job")];
  if (!shown.length) return;
  const jobs = await call("GET", "studio/jobs").catch(() => null);
  for (const element of jobs ? shown : []) {
    const job = jobs[element.closest("li")?.dataset.show ?? ""];
    const [note, progress] = element.children;
    note.textContent = job ? stepOf(job) : _("Finished");
    progress.setAttribute("value", job?.share ?? 1);
    // Not while a form is being filled in: loading the page again would drop its files.
    if (!job && !document.querySelector("form[data-touched]")) return location.reload();
  }
  setTimeout(followJobs, POLL_MS);
}

followJobs();
