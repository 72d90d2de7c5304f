// The form that sends a card or a question of the host's own.

/** @import { Session } from "../lib/session.js" */

import { byId, el, setChildren, setText } from "../lib/dom.js";
import { speak } from "../lib/speak.js";
import { t } from "../lib/strings.js";

const LONGEST_OPTION = 1000;
const STEPS_AT_MOST = 1000;
const TYPED = ["title", "text", "question", "options", "min", "max", "number", "tolerance", "unit", "explanation"];

const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (byId(`cue-${name}`));
const value = (/** @type {string} */ name) => field(name).value.trim();
const ticks = () => [...field("answers").querySelectorAll("input")];

/** @param {Session} session */
export function setUpCompose(session) {
  const form = byId("cue-form", HTMLFormElement);
  /** The id of the cue that the form holds. Sending it twice, as a double click does, gives one cue. */
  let id = "";

  for (const name of ["kind", "options"]) field(name).addEventListener("input", showFields);
  form.addEventListener("input", () => (id = ""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const problem = value("kind") === "card" ? "" : value("kind") === "estimate" ? rangeProblem() : optionsProblem();
    setText(field("problem"), problem);
    if (problem) return;
    id ||= `host-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
    const cue = { v: 1, id, kind: value("kind"), duration: Number(value("duration")), ...body() };
    session.connection.send({ type: "cue", cue });
  });
  // What was typed stays until the server has taken it.
  session.on("cue", ({ cue }) => {
    if (cue.id !== id) return;
    id = "";
    for (const name of TYPED) field(name).value = "";
    showFields();
    speak(t("console.sent"));
  });
  showFields();
}

function showFields() {
  for (const part of byId("cue-form").querySelectorAll("[data-kinds]")) {
    const hidden = !part.getAttribute("data-kinds")?.split(" ").includes(value("kind"));
    part.toggleAttribute("hidden", hidden);
    for (const control of part.querySelectorAll("input, select, textarea")) control.toggleAttribute("disabled", hidden);
  }
  const chosen = field("answer").value;
  const ticked = ticks().flatMap((tick) => (tick.checked ? tick.value : []));
  const choices = options().map((option) => el("option", { value: option, selected: option === chosen }, option));
  const tick = (/** @type {string} */ option) =>
    el("input", { type: "checkbox", value: option, checked: ticked.includes(option) });
  setChildren(field("answer"), el("option", { value: "" }, t("console.choose")), ...choices);
  setChildren(field("answers"), ...options().map((option) => el("label", { class: "check" }, tick(option), option)));
}

function options() {
  const lines = value("options").split("\n");
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** The slider moves in a power of ten that gives it 100 to 1,000 steps, and in whole numbers if all four are. */
function range() {
  const [min, max, answer, tolerance] = ["min", "max", "number", "tolerance"].map((name) => Number(value(name)));
  const power = Math.ceil(Math.log10((max - min) / STEPS_AT_MOST));
  const step = Number(`1e${[min, max, answer, tolerance].every(Number.isInteger) ? Math.max(0, power) : power}`);
  return { min, max, step, answer, tolerance };
}

function body() {
  const kind = value("kind");
  const [question, explanation] = [value("question"), value("explanation") || undefined];
  if (kind === "card") return { title: value("title"), text: value("text") };
  if (kind === "poll") return { question, options: options() };
  if (kind === "quiz") return { question, options: options(), answer: options().indexOf(value("answer")), explanation };
  if (kind === "estimate") return { question, ...range(), unit: value("unit") || undefined, explanation };
  const answers = ticks().flatMap((tick, index) => (tick.checked ? index : []));
  return { question, options: options(), answers, explanation };
}

function optionsProblem() {
  const all = options();
  const long = all.findIndex((option) => [...option].length > LONGEST_OPTION);
  if (all.length < 2 || all.length > 10) return t("console.options.count", { count: all.length });
  if (long >= 0) return t("console.options.long", { number: long + 1, count: LONGEST_OPTION });
  if (new Set(all).size < all.length) return t("console.options.same");
  return value("kind") === "multi" && !ticks().some((tick) => tick.checked) ? t("console.answers.none") : "";
}

function rangeProblem() {
  const { min, max, step, answer, tolerance } = range();
  if (!(min < max && min <= answer && answer <= max)) return t("console.range");
  const nearest = min + Math.round((answer - min) / step) * step;
  return Math.abs(nearest - answer) > tolerance + step * 1e-6 ? t("console.range.fine") : "";
}
