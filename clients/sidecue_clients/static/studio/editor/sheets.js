// Sheets out and in. An import is shown before it is made, and is one step to undo.

/** @import { Editor } from "./editor.js" */

import { byId, el, setChildren, setText } from "../../lib/dom.js";
import { explain, upload } from "../request.js";
import { ask } from "./dialogs.js";
import { count } from "./words.js";

/** @param {Editor} editor */
export async function exchangeSheets(editor) {
  const { draft } = editor;
  const [picker, button] = [byId("sheet", HTMLInputElement), byId("import", HTMLButtonElement)];
  const dropAbsent = el("input", { type: "checkbox" });
  /** @type {{ edits: Record<string, object>, same: number, absent: string[], warnings: string[] } | undefined} */
  let sheet;

  /** @param {string} [problem] */
  function reset(problem = "") {
    [sheet, button.disabled, dropAbsent.checked] = [undefined, true, false];
    setChildren(byId("sheet-report"));
    setText(byId("sheet-problem"), problem);
  }

  picker.onchange = async () => {
    const [file, limit] = [picker.files?.[0], Number(picker.dataset.limit)];
    if (!file) return reset();
    if (file.size > limit) return reset(`${file.name}: larger than the limit of ${limit / 2 ** 20} MiB`);
    reset();
    setChildren(byId("sheet-report"), el("p", { class: "hint" }, `Reading ${file.name}…`));
    const read = await upload(`${draft.path}/sheet`, file).catch(explain);
    if (file !== picker.files?.[0]) return;
    if (typeof read === "string") {
      picker.value = ""; // So that the same file can be chosen again once it is mended.
      return reset(read);
    }
    const { edits, same, absent, warnings } = (sheet = /** @type {NonNullable<typeof sheet>} */ (read));
    const changed = Object.keys(edits).filter((key) => draft.item(key)).length;
    const added = Object.keys(edits).length - changed;
    setChildren(
      byId("sheet-report"),
      el("p", {}, el("strong", {}, `${count(added, "new cue")}, ${changed} changed, ${same} the same.`), " New and changed cues count as accepted."),
      ...warnings.map((warning) => el("p", { class: "warning" }, warning)),
      absent.length > 0 && el("label", { class: "check" }, dropAbsent, `Reject the ${count(absent.length, "cue")} that the sheet leaves out`),
    );
    dropAbsent.onchange = () => (button.disabled = !(added || changed || dropAbsent.checked));
    button.disabled = !(added || changed);
  };

  picker.value = "";
  reset();
  await draft.sync();
  if (!(await ask("sheets")) || !sheet) return;
  const edits = new Map(Object.entries(sheet.edits));
  for (const key of dropAbsent.checked ? sheet.absent : []) {
    const item = draft.item(key);
    if (item) edits.set(key, draft.editOf({ ...item, verdict: "rejected" }));
  }
  draft.change(`Imported ${picker.files?.[0].name}`, edits);
  editor.select([...edits.keys()][0]);
  editor.say(`Imported ${count(Object.keys(sheet.edits).length, "cue")}.`);
}
