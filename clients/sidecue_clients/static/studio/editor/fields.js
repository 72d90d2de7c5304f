// The form for each kind of cue. It changes only the fields that it shows, so all others pass through.

/** @import { Body } from "./draft.js" */
/** @typedef {(fields: Body, typedIn?: string) => void} Update Without `typedIn`, the form is drawn afresh. */

import { el, icon } from "../../lib/dom.js";
import { _ } from "../strings.js";
import { asks } from "./words.js";

const [LINE, TEXT, LINK] = [1000, 10_000, 2000];
const [FEWEST_OPTIONS, MOST_OPTIONS] = [2, 10];
const SHORT_OPTION = 16;
const PICTURE_PIXELS = 640;

/** @type {Map<string, [name: string, label: string, limit: number][]>} */
const FIELDS = new Map([
  ["card", [["title", _("Title"), LINE], ["text", _("Text"), TEXT]]],
  ["quiz", [["question", _("Question"), LINE]]],
  ["estimate", [["question", _("Question"), LINE]]],
  ["multi", [["question", _("Question"), LINE]]],
  ["poll", [["question", _("Question"), LINE]]],
  ["quote", [["text", _("Quote"), TEXT], ["speaker", _("Speaker"), LINE]]],
  ["chapter", [["title", _("Title"), LINE], ["text", _("Text"), TEXT]]],
  ["related", [["title", _("Title"), LINE], ["text", _("Text"), TEXT], ["url", _("Link"), LINK]]],
]);

/**
 * @param {() => Body} latest The body with all that has been typed so far.
 * @param {Update} update
 */
export function fieldsFor(latest, update) {
  const body = latest();
  /** @param {[name: string, label: string, limit: number]} field */
  const text = ([name, label, limit]) => {
    const isNeeded = name === "question" || (body.kind === "card" && name !== "url");
    return box(name, label, body[name] ?? "", limit, (value) => update({ [name]: value.trim() || (isNeeded ? "" : undefined) }, name));
  };
  return [
    ...(FIELDS.get(body.kind) ?? []).map(text),
    body.kind === "estimate" ? slider(body, update, text(["unit", _("Unit"), LINE])) : asks(body) && options(latest, update),
    asks(body) && body.kind !== "poll" && text(["explanation", _("Explanation"), TEXT]),
    body.kind === "card" && facts(body, update),
    body.kind === "card" && body.url && text(["url", _("Link"), LINK]),
    body.image && box("credit", _("Picture credit"), body.image.credit ?? "", LINE, (credit) => update({ image: { ...body.image, credit: credit.trim() || undefined } }, "credit")),
  ];
}

/**
 * @param {Body} body
 * @param {Update} update
 * @param {(text: string) => void} complain
 */
export function extrasFor(body, update, complain) {
  const picker = el("input", { type: "file", accept: "image/*", hidden: true });
  picker.addEventListener("change", async () => {
    const src = picker.files?.[0] && (await shrunk(picker.files[0]).catch(() => complain(_("That file is not a picture that this browser can read."))));
    // The operator may have gone on to another cue meanwhile.
    if (src && picker.isConnected) update({ image: { src } });
  });
  const removable = Object.entries({ image: _("Remove the picture"), map: _("Remove the map"), flag: _("Remove the flag"), source: _("Remove the credit") }).filter(([name]) => body[name]);
  return [
    picker,
    ["card", "related"].includes(body.kind) && !body.image && linkButton(_("Add a picture"), () => picker.click()),
    ...removable.map(([name, label]) => linkButton(label, () => update({ [name]: undefined }))),
  ];
}

/**
 * @param {string} label
 * @param {() => void} act
 */
export function linkButton(label, act) {
  const button = el("button", { class: "link", type: "button" }, label);
  button.addEventListener("click", act);
  return button;
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string} value
 * @param {number} limit
 * @param {(value: string) => void} changed
 */
function box(name, label, value, limit, changed) {
  const isLong = limit === TEXT || name === "question";
  const control = el(isLong ? "textarea" : "input", { id: `field-${name}`, maxlength: limit, dir: "auto", autocomplete: "off" });
  control.value = value;
  control.addEventListener("input", () => changed(control.value));
  return el("div", { class: "field" }, el("label", { for: control.id }, label), control);
}

/**
 * @param {Body} body
 * @param {Update} update
 */
function facts(body, update) {
  const held = /** @type {{ label: string, value: string }[]} */ (body.facts ?? []);
  return box("facts", _("Facts, one a line"), held.map(({ label, value }) => `${label}: ${value}`).join("\n"), TEXT, (typed) => {
    const lines = typed.split("\n").filter((line) => line.trim()).map((line) => line.split(":"));
    update({ facts: lines.map(([label, ...rest]) => ({ label: label.trim(), value: rest.join(":").trim() })) }, "facts");
  });
}

/**
 * @param {Body} body
 * @param {Update} update
 * @param {HTMLElement} unit
 */
function slider(body, update, unit) {
  /**
   * @param {string} name
   * @param {string} label
   */
  const figure = (name, label) => {
    const control = el("input", { id: `field-${name}`, type: "number", step: "any", value: body[name] });
    control.addEventListener("input", () => update({ [name]: Number.isFinite(control.valueAsNumber) ? control.valueAsNumber : undefined }, name));
    return el("div", { class: "field" }, el("label", { for: control.id }, label), control);
  };
  return el("div", { class: "figures" }, figure("answer", _("Answer")), figure("tolerance", _("Tolerance")), unit, figure("min", _("Lowest")), figure("max", _("Highest")), figure("step", _("Step")));
}

/**
 * @param {() => Body} latest
 * @param {Update} update
 */
function options(latest, update) {
  const body = latest();
  const [isQuiz, isMulti] = [body.kind === "quiz", body.kind === "multi"];
  const marked = () => /** @type {number[]} */ (latest().answers ?? [latest().answer ?? []].flat());
  const mark = (/** @type {number[]} */ indexes) => (isMulti ? { answers: indexes.toSorted((a, b) => a - b) } : { answer: indexes[0] });
  const rows = /** @type {string[]} */ (body.options).map((option, index, all) => {
    const letter = String.fromCharCode(65 + index);
    const right = el("input", { type: isMulti ? "checkbox" : "radio", name: "answer", id: `right-${index}`, checked: marked().includes(index), "aria-label": _("{letter} is right", { letter }) });
    const words = el("input", { id: `option-${index}`, value: option, maxlength: LINE, dir: "auto", autocomplete: "off", "aria-label": _("Option {letter}", { letter }) });
    const remove = el("button", { class: "tool", disabled: all.length <= FEWEST_OPTIONS, "aria-label": _("Remove option {letter}", { letter }) }, icon("wrong"));
    right.addEventListener("change", () => update(mark([...(right.checked ? [index] : []), ...marked().filter((one) => one !== index)]), "answer"));
    words.addEventListener("input", () => update({ options: latest().options.with(index, words.value.trim()) }, words.id));
    remove.addEventListener("click", () => {
      const others = marked().filter((one) => one !== index).map((one) => (one > index ? one - 1 : one));
      update({ options: latest().options.toSpliced(index, 1), ...mark(others) });
    });
    return el("div", { class: "choice field" }, (isQuiz || isMulti) && right, words, remove);
  });
  const add = linkButton(_("Add an option"), () => {
    update({ options: [...latest().options, ""] });
    document.getElementById(`option-${rows.length}`)?.focus();
  });
  const areShort = /** @type {string[]} */ (body.options).every((option) => option && option.length <= SHORT_OPTION);
  const legend = el("legend", {}, isQuiz ? _("Options, with the right one marked") : isMulti ? _("Options, with all the right ones ticked") : _("Options"));
  return el("fieldset", {}, legend, el("div", { class: areShort && "abreast" }, ...rows), rows.length < MOST_OPTIONS && add);
}

/**
 * A picture travels inside its cue to every phone, so it is made small first.
 * @param {File} file
 */
async function shrunk(file) {
  const picture = await createImageBitmap(file);
  const scale = Math.min(PICTURE_PIXELS / Math.max(picture.width, picture.height), 1);
  const canvas = el("canvas", { width: Math.ceil(picture.width * scale), height: Math.ceil(picture.height * scale) });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.8);
}
