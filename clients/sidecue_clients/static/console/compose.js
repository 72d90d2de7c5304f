// The form that sends a card, poll or quiz of the host's own.

/** @import { Session } from "../lib/session.js" */

import { byId, el, setText } from "../lib/dom.js";
import { speak } from "../lib/speak.js";

/** @param {Session} session */
export function setUpCompose(session) {
  const form = byId("cue-form", HTMLFormElement);
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (byId(`cue-${name}`));
  const value = (/** @type {string} */ name) => field(name).value.trim();
  const options = () =>
    value("options")
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  /** The id of the cue that the form holds. Sending it twice, as a double click does, gives one cue. */
  let id = "";

  function showFields() {
    for (const label of form.querySelectorAll("label")) {
      if (!label.dataset.kinds) continue;
      label.hidden = !label.dataset.kinds.split(" ").includes(value("kind"));
      label.control?.toggleAttribute("disabled", label.hidden);
    }
    const chosen = field("answer").value;
    const choices = options().map((option) => el("option", { value: option, selected: option === chosen }, option));
    field("answer").replaceChildren(el("option", { value: "" }, "Choose…"), ...choices);
  }

  function body() {
    if (value("kind") === "card") return { title: value("title"), text: value("text") };
    const poll = { question: value("question"), options: options() };
    if (value("kind") === "poll") return poll;
    return { ...poll, answer: options().indexOf(value("answer")), explanation: value("explanation") || undefined };
  }

  function problem() {
    if (value("kind") === "card") return "";
    const { length } = options();
    if (length < 2 || length > 10) return `Give 2 to 10 options. There ${length === 1 ? "is" : "are"} ${length}.`;
    return new Set(options()).size < length ? "Two options are the same." : "";
  }

  for (const name of ["kind", "options"]) field(name).addEventListener("input", showFields);
  form.addEventListener("input", () => (id = ""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    setText(field("problem"), problem());
    if (problem()) return;
    id ||= `host-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
    const cue = { v: 1, id, kind: value("kind"), duration: Number(value("duration")), ...body() };
    session.connection.send({ type: "cue", cue });
  });
  // What was typed stays until the server has taken it.
  session.on("cue", ({ cue }) => {
    if (cue.id !== id) return;
    id = "";
    for (const name of ["title", "text", "question", "options", "explanation"]) field(name).value = "";
    showFields();
    speak("Sent.");
  });
  showFields();
}
