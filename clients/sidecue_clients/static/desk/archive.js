// Adding a file or a web page to the archive, and how far the archive's analysis has come.

/** @typedef {{ item: string, name: string, share: number, progress: string, problem: string }} Addition */

import { byId, el, setChildren, setText } from "../lib/dom.js";
import { call, explain, explained, upload } from "../studio/request.js";
import { count, oneAtATime } from "./parts.js";

const BUSY_MS = 1000;
const IDLE_MS = 15000;

const dialog = byId("add", HTMLDialogElement);
const address = byId("add-address", HTMLInputElement);
const files = byId("add-files", HTMLInputElement);

/**
 * @param {string} name
 * @param {string} state
 * @param {number} [share] Of the work, while it goes on.
 */
function row(name, state, share) {
  const bar = share !== undefined && el("progress", { "aria-label": name, max: 1, value: share || undefined });
  return el("li", {}, el("div", { class: "about" }, el("b", { dir: "auto" }, name), el("p", { class: "hint" }, state), bar));
}

/** @param {Addition} addition */
function additionRow({ name, share, progress, problem }) {
  if (problem) return row(name, `It could not be analysed: ${problem}`);
  return share < 1 ? row(name, progress || "Being analysed…", share) : row(name, "Ready");
}

/** @param {() => void} changed Called when the archive has something new to find. */
export function followArchive(changed) {
  let timer = 0;
  let seen = "";

  const refresh = oneAtATime(async () => {
    let busy = false;
    try {
      /** @type {{ items: number, waiting: number, additions: Addition[], is_analysed_here: boolean }} */
      const { items, waiting, additions, is_analysed_here } = await call("GET", "desk/archive");
      busy = waiting > 0;
      const byWhom = is_analysed_here ? "" : " This needs “sidecue worker” to be running.";
      const state = busy ? `${count(waiting, "item")} still to be analysed, and not yet found here.${byWhom}` : "";
      setText(byId("archive-state"), items ? state : "The archive is empty. Use “Add to archive” to fill it.");
      setChildren(byId("additions"), ...additions.map(additionRow));
      const now = `${items} ${waiting} ${additions.filter(({ share }) => share === 1).length}`;
      if (seen && now !== seen) changed();
      seen = now;
    } catch (error) {
      explain(error); // Saving and searching report it, where it matters.
    }
    clearTimeout(timer);
    timer = setTimeout(refresh, busy ? BUSY_MS : IDLE_MS);
  });

  /**
   * @param {string} name
   * @param {(progress: (share: number) => void) => Promise<{ warnings: string[] }>} send
   */
  async function add(name, send) {
    const shown = byId("sending").appendChild(row(name, "Being sent…", 0));
    try {
      const { warnings } = await send((share) => shown.querySelector("progress")?.setAttribute("value", String(share)));
      byId("add-problem").append(...warnings.map((warning) => el("p", { class: "hint" }, warning)));
      return true;
    } catch (error) {
      byId("add-problem").append(el("p", { class: "problem" }, ...explained(error)));
      return false;
    } finally {
      await refresh();
      shown.remove();
    }
  }

  /** @param {File[]} chosen */
  async function addFiles(chosen) {
    setChildren(byId("add-problem"));
    for (const file of chosen) await add(file.name, (progress) => upload("desk/archive/files", file, progress));
  }

  byId("open-add").addEventListener("click", () => dialog.showModal());
  byId("add-close").addEventListener("click", () => dialog.close());
  files.addEventListener("change", () => {
    addFiles([...(files.files ?? [])]);
    files.value = "";
  });
  byId("add-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (address.readOnly) return;
    address.readOnly = true;
    setChildren(byId("add-problem"));
    if (await add(address.value, () => call("POST", "desk/archive/pages", { url: address.value }))) address.value = "";
    address.readOnly = false;
  });
  // A file that is dropped anywhere would otherwise replace the page.
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    if (!dialog.open) dialog.showModal();
    addFiles([...event.dataTransfer.files]);
  });
  refresh();
}
