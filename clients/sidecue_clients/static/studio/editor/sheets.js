// Sheets out and in. An import lists every row that it would apply, asks about conflicts, and is one step to undo.

/** @import { Editor } from "./editor.js" */
/** @typedef {{ status: "new" | "changed" | "conflict" | "older", place: string, key: string, stamp: number, edit: any, own_key: string | null }} Row */
/** @typedef {{ rows: Row[], same: number, absent: string[], warnings: string[] }} Report */

import { byId, el, setChildren, setText } from "../../lib/dom.js";
import { ask } from "../dialog.js";
import { explain, upload } from "../request.js";
import { _ } from "../strings.js";
import { side } from "./conflicts.js";
import { linkButton } from "./fields.js";
import { titleOf } from "./words.js";

const ROWS_AT_ONCE = 100;
const STATUSES = {
  conflict: { label: _("Changed in both"), tone: "bad", choice: "" },
  changed: { label: _("Changed in the sheet"), tone: "warn", choice: "sheet" },
  new: { label: _("New"), tone: "good", choice: "sheet" },
  older: { label: _("Newer in the studio"), tone: "", choice: "studio" },
};

/** @param {Editor} editor */
export async function exchangeSheets(editor) {
  const { draft } = editor;
  const [picker, button] = [byId("sheet", HTMLInputElement), byId("import", HTMLButtonElement)];
  const dropAbsent = el("input", { type: "checkbox" });
  /** @type {Map<Row, string>} For each row: `sheet`, `studio`, `both`, or nothing until the operator has chosen. */
  let choices = new Map();
  /** @type {Map<string, number>} The stamps of the cues that the sheet leaves out. */
  let absent = new Map();

  const taken = () => [...choices].filter(([, choice]) => choice === "sheet" || choice === "both");

  function enable() {
    const undecided = [...choices.values()].filter((choice) => !choice).length;
    button.disabled = undecided > 0 || !(taken().length || dropAbsent.checked);
    setText(byId("sheet-undecided"), undecided ? _("{count} conflict to decide|{count} conflicts to decide", { count: undecided }) : "");
  }

  /** @param {string} [problem] */
  function reset(problem = "") {
    [choices, dropAbsent.checked] = [new Map(), false];
    setChildren(byId("sheet-report"));
    setText(byId("sheet-problem"), problem);
    enable();
  }

  /**
   * @param {Row} row
   * @param {number} index
   */
  function drawRow(row, index) {
    const { label, tone } = STATUSES[row.status];
    const offered = [["studio", row.status === "new" ? _("Leave it out") : _("Keep the studio’s")], ["sheet", _("Take the sheet’s")], ...(row.own_key ? [["both", _("Keep both")]] : [])];
    const radios = offered.map(([value, words]) => {
      const radio = el("input", { type: "radio", name: `row-${index}`, value, checked: choices.get(row) === value });
      radio.addEventListener("change", () => (choices.set(row, value), enable()));
      return el("label", { class: "check" }, radio, words);
    });
    const sides = [row.status !== "new" && side(_("In the studio"), draft.entry(row.key), draft.shift), side(_("In the sheet"), { ...row, made: null }, draft.shift)];
    const heading = el("p", {}, el("span", { class: `tag ${tone}` }, label), " ", el("span", { class: "hint" }, row.place));
    return el("li", { class: row.status }, heading, el("div", { class: "sides" }, ...sides), el("div", { class: "actions", role: "radiogroup", "aria-label": titleOf(row.edit.body) }, ...radios));
  }

  /** @param {Report} report */
  function drawReport({ rows, same, warnings }) {
    const counted = Object.fromEntries(Object.keys(STATUSES).map((status) => [status, rows.filter((row) => row.status === status).length]));
    const list = el("ul", { class: "sheet-rows" });
    const more = linkButton(_("Show more rows"), () => drawRows(list.children.length + ROWS_AT_ONCE));
    const drawRows = (/** @type {number} */ count) => (setChildren(list, ...rows.slice(0, count).map(drawRow)), (more.hidden = count >= rows.length));
    const decideAll = (/** @type {string} */ choice) => () => {
      for (const row of rows) if (row.status === "conflict") choices.set(row, choice);
      drawRows(list.children.length);
      enable();
    };
    const unplaced = rows.filter(({ status, edit }) => status === "new" && edit.unplaced).length;
    drawRows(ROWS_AT_ONCE);
    setChildren(
      byId("sheet-report"),
      el("p", { role: "status" }, el("strong", {}, _("New: {new}. Changed in the sheet: {changed}. Changed in both: {conflict}. Untouched: {same}.", { ...counted, same: same + counted.older })), " ", _("Rows that you take count as accepted.")),
      ...warnings.map((warning) => el("p", { class: "warning" }, warning)),
      unplaced > 0 && el("p", { class: "warning" }, _("{count} question has no time, and waits for you to place it.|{count} questions have no time, and wait for you to place them.", { count: unplaced })),
      counted.conflict > 1 && el("p", { class: "origin" }, _("For all conflicts:"), linkButton(_("Keep the studio’s"), decideAll("studio")), linkButton(_("Take the sheet’s"), decideAll("sheet"))),
      list,
      more,
      absent.size > 0 && el("label", { class: "check" }, dropAbsent, _("Reject the cue that the sheet leaves out|Reject the {count} cues that the sheet leaves out", { count: absent.size })),
    );
  }

  async function read() {
    const [file, limit] = [picker.files?.[0], Number(picker.dataset.limit)];
    if (!file) return reset();
    if (file.size > limit) return reset(_("{name}: larger than the limit of {size}", { name: file.name, size: `${limit / 2 ** 20} MiB` }));
    reset();
    setChildren(byId("sheet-report"), el("p", { class: "hint" }, _("Reading {name}…", { name: file.name })));
    /** @type {Report | string} */
    const report = await upload(`${draft.path}/sheet`, file).catch(explain);
    await draft.sync();
    if (file !== picker.files?.[0]) return;
    if (typeof report === "string") {
      picker.value = ""; // So that the same file can be chosen again once it is mended.
      return reset(report);
    }
    const order = Object.keys(STATUSES);
    report.rows.sort((a, b) => order.indexOf(a.status) - order.indexOf(b.status));
    choices = new Map(report.rows.map((row) => [row, STATUSES[row.status].choice]));
    absent = new Map(report.absent.map((key) => [key, draft.entry(key).stamp]));
    drawReport(report);
    enable();
  }

  // What the operator chose from must be what is replaced.
  button.onclick = async (event) => {
    const stamps = [...taken().map(([{ key, stamp }]) => /** @type {const} */ ([key, stamp])), ...(dropAbsent.checked ? absent : [])];
    if (stamps.every(([key, stamp]) => draft.holds(key, stamp))) return;
    event.preventDefault();
    await read();
    setText(byId("sheet-problem"), _("The draft has changed meanwhile. Look at the rows again."));
  };
  picker.onchange = read;
  dropAbsent.onchange = enable;
  picker.value = "";
  reset();
  await draft.sync();
  if (!(await ask("sheets"))) return;

  const edits = new Map(taken().map(([row, choice]) => [(choice === "both" && row.own_key) || row.key, row.edit]));
  const count = edits.size;
  for (const key of dropAbsent.checked ? absent.keys() : []) {
    const item = draft.item(key);
    if (item) edits.set(key, draft.editOf({ ...item, verdict: "rejected" }));
  }
  if (!edits.size) return;
  draft.change(_("Imported {name}", { name: picker.files?.[0].name ?? "" }), edits);
  editor.select([...edits.keys()][0]);
  editor.say(_("Imported {count} cue.|Imported {count} cues.", { count }));
}
