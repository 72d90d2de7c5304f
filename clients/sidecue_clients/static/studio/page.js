// What the studio's plain pages need: local times, a question before deleting, and the progress of jobs.

import { call } from "./request.js";

const POLL_MS = 1000;
const FORMS = {
  date: new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" }),
  time: new Intl.DateTimeFormat(undefined, { timeStyle: "medium" }),
};

for (const time of document.querySelectorAll("time")) {
  const moment = new Date(Number(time.dataset.at));
  time.dateTime = moment.toISOString();
  time.textContent = FORMS[time.dataset.form === "time" ? "time" : "date"].format(moment);
}

for (const form of document.querySelectorAll("form")) {
  form.addEventListener("submit", (event) => {
    if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
  });
}

document.getElementById("print")?.addEventListener("click", () => print());

async function followJobs() {
  const shown = [...document.querySelectorAll(".job")];
  if (!shown.length) return;
  const jobs = await call("GET", "studio/jobs").catch(() => null);
  for (const element of jobs ? shown : []) {
    const job = jobs[element.closest("li")?.dataset.show ?? ""];
    const [note, progress] = element.children;
    note.textContent = job ? job.note || "Waiting for the worker" : "Finished";
    progress.setAttribute("value", job?.share ?? 1);
    // Not while a form is being filled in: loading the page again would empty it.
    if (!job && !document.querySelector("form[data-touched]")) return location.reload();
  }
  setTimeout(followJobs, POLL_MS);
}

followJobs();
