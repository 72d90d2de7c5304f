// The list of cues. Only the rows in view are in the page, so its length costs nothing.

/** @import { Item } from "./draft.js" */
/** @import { Editor } from "./editor.js" */

import { byId, el, icon, keyedList, setText } from "../../lib/dom.js";
import { formatShare } from "../../lib/strings.js";
import { formatTime } from "../../lib/timeline.js";
import { _ } from "../strings.js";
import { gistOf, kindOf, VERDICTS } from "./words.js";

/** Rows come and go so many at a time, so most frames of a scroll change nothing in the page. */
const SPARE_ROWS = 4;
const DOUBTFUL = 0.8;

/** @param {Editor} editor */
export function showQueue(editor) {
  const list = byId("queue");
  let [numbered, followed] = [0, ""];
  const showRows = keyedList(list, (/** @type {Item} */ item) => {
    const element = row(item, `row-${numbered++}`);
    element.addEventListener("click", () => editor.select(item.key));
    return { element };
  });
  const rowHeight = 4.25 * parseFloat(getComputedStyle(document.documentElement).fontSize);
  // Kept here, since asking the page for them would make it lay itself out in the middle of a change.
  let [top, height, first] = [0, 0, 0];

  function firstRow() {
    const inView = Math.min(top, editor.listed.length * rowHeight - height) / rowHeight;
    return Math.max(Math.floor(inView / SPARE_ROWS) - 1, 0) * SPARE_ROWS;
  }

  function draw() {
    const { listed, current } = editor;
    const selected = current ? listed.indexOf(current) : -1;
    list.style.setProperty("--rows", String(listed.length));
    if (selected >= 0 && followed !== `${current?.key} ${selected}`) {
      followed = `${current?.key} ${selected}`;
      const wanted = Math.max(Math.min(top, (selected - 0.5) * rowHeight), Math.min((selected + 1.5) * rowHeight - height, selected * rowHeight), 0);
      if (wanted !== top) requestAnimationFrame(() => (list.scrollTop = wanted));
      top = wanted;
    }
    first = firstRow();
    const last = first + Math.ceil(height / rowHeight) + 3 * SPARE_ROWS;
    const shown = new Map([...listed.entries()].filter(([index]) => index === selected || (index >= first && index <= last)).map(([index, item]) => [item, index]));
    list.removeAttribute("aria-activedescendant");
    for (const [item, { element }] of showRows([...shown.keys()])) {
      const index = shown.get(item) ?? 0;
      element.style.top = `${index * rowHeight}px`;
      element.classList.toggle("flagged", editor.warnings.has(item.key));
      Object.assign(element, { ariaSelected: String(item === current), ariaPosInSet: index + 1, ariaSetSize: listed.length });
      if (item === current) list.setAttribute("aria-activedescendant", element.id);
    }
  }

  function tally() {
    const { items } = editor.draft;
    const open = items.filter(({ verdict }) => verdict === "open").length;
    const unfinished = items.filter(({ verdict }) => verdict === "unfinished").length;
    setText(byId("tally"), open ? _("{count} to review", { count: open }) : unfinished ? _("{count} unfinished", { count: unfinished }) : items.length ? _("All reviewed") : _("No cues"));
    byId("reviewed", HTMLProgressElement).value = 1 - (items.length ? (open + unfinished) / items.length : 1);
    list.hidden = !editor.listed.length;
    byId("queue-empty").hidden = !list.hidden;
  }

  editor.addEventListener("change", () => (tally(), draw()));
  list.addEventListener("scroll", () => ((top = list.scrollTop), firstRow() !== first && draw()));
  new ResizeObserver(([{ contentRect }]) => ((height = contentRect.height), draw())).observe(list);
  list.addEventListener("keydown", (event) => {
    const page = Math.floor(height / rowHeight);
    const by = new Map(Object.entries({ ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity })).get(event.key);
    if (by === undefined) return;
    event.preventDefault();
    editor.step(by);
  });
}

/**
 * @param {import("./draft.js").Body} body
 * @param {boolean} [inWords]
 */
export function certaintyTag({ review, confidence }, inWords) {
  if (review) return el("span", { class: "tag warn" }, _("Check"));
  return confidence != null && el("span", { class: `tag ${confidence < DOUBTFUL ? "warn" : ""}` }, inWords ? _("{share} certain", { share: formatShare(confidence) }) : formatShare(confidence));
}

/**
 * @param {Item} item
 * @param {string} id
 */
function row({ key, start, body, verdict, unplaced }, id) {
  return el(
    "li",
    { id, role: "option", class: verdict, "data-key": key },
    el("span", { class: "state" }, verdict === "accepted" ? icon("right") : verdict === "rejected" && icon("wrong"), el("span", { class: "unseen" }, VERDICTS[verdict])),
    el("span", { class: "line", dir: "auto" }, gistOf(body).slice(0, 200)),
    el("span", { class: "details" }, `${unplaced ? "–:––" : formatTime(start)} · ${kindOf(body)}`, el("span", { class: "tag bad" }, _("Warning")), verdict === "unfinished" && el("span", { class: "tag warn", "aria-hidden": "true" }, unplaced ? _("To place") : VERDICTS.unfinished), verdict === "open" && certaintyTag(body)),
  );
}
