// The selected cue: what it rests on, its words and its times.

/** @import { Body, Item } from "./draft.js" */
/** @import { Editor } from "./editor.js" */

import { byId, el, icon, setChildren, setText } from "../../lib/dom.js";
import { formatTime } from "../../lib/timeline.js";
import { _ } from "../strings.js";
import { spoilerOf } from "./checks.js";
import { extrasFor, fieldsFor, linkButton } from "./fields.js";
import { certaintyTag } from "./queue.js";
import { exactTime, KINDS, kindOf, quoted, readTime, VERDICTS } from "./words.js";

const TONES = { open: "", accepted: "good", rejected: "bad", unfinished: "warn" };
const MAX_SECONDS = 900 * 3600;

/**
 * @param {Editor} editor
 * @param {(entity: { id: string, name?: string }) => void} correct
 */
export function showInspector(editor, correct) {
  const [start, end] = ["start", "end"].map((id) => byId(id, HTMLInputElement));
  /** @type {Item | undefined} */
  let shown;
  /** @type {Body} What the form holds. */
  let typed = {};

  /** @type {import("./fields.js").Update} */
  function update(fields, typedIn) {
    typed = Object.fromEntries(Object.entries({ ...typed, ...fields }).filter(([, value]) => value !== undefined));
    editor.reword(typed, typedIn);
    if (!typedIn) drawForm();
  }

  function drawForm() {
    keepingFocus(() => {
      setChildren(byId("fields"), ...fieldsFor(() => typed, update));
      setChildren(byId("extras"), ...extrasFor(typed, update, (text) => editor.say(text)));
    });
  }

  function draw() {
    const item = editor.current;
    byId("unselected").hidden = !!item;
    byId("inspector").hidden = byId("verdicts").hidden = !item;
    if (!item) return void (shown = undefined);
    const isOther = item.key !== shown?.key;
    // Another tab's verdict brings the same words in a new object. Drawing them again would move the caret.
    if (isOther || (item.body !== typed && JSON.stringify(item.body) !== JSON.stringify(typed))) {
      typed = item.body;
      drawForm();
    }
    if (isOther || item.start !== shown?.start || item.end !== shown?.end || item.unplaced !== shown?.unplaced) drawTimes(item);
    setText(byId("invalid"), editor.fault && item.verdict !== "rejected" ? _("It cannot air yet. {fault}", { fault: editor.fault }) : "");
    if (isOther) requestAnimationFrame(() => (byId("inspector").scrollTop = 0));
    shown = item;
    keepingFocus(() => drawBackground(item));
  }

  /** @param {Item} item */
  function drawTimes(item) {
    [start.value, end.value] = item.unplaced ? ["", ""] : [item.start, item.end].map(exactTime);
    end.disabled = !!item.unplaced;
    setTyping(false);
  }

  /** @param {boolean} now */
  function setTyping(now) {
    if (editor.draft.isTyping === now) return;
    editor.draft.isTyping = now;
    editor.draft.dispatchEvent(new Event("status"));
  }

  /** @param {Item} item */
  function drawBackground(item) {
    const { body, verdict, made } = item;
    const spoiler = spoilerOf(editor.draft.items, item);
    const cautions = [editor.warnings.get(item.key), spoiler && _("The card {card} at {time} gives the answer away.", { card: quoted(spoiler.body), time: formatTime(spoiler.start) })];
    const differs = made && made.body !== body && JSON.stringify(made.body) !== JSON.stringify(body);
    setChildren(byId("kind"), KINDS.has(body.kind) && icon(body.kind), kindOf(body));
    setChildren(
      byId("marks"),
      differs && linkButton(_("Use the generated wording"), () => editor.reword(made.body)),
      body.guess && el("span", { class: "tag", title: _("It is asked before the programme gives the answer.") }, _("Guess first")),
      verdict === "open" ? certaintyTag(body, true) : verdict !== "unfinished" && linkButton(_("Review again"), () => editor.judge("open")),
      el("span", { class: `tag ${TONES[verdict]}`, id: "verdict" }, VERDICTS[verdict]),
    );
    setChildren(byId("cautions"), ...cautions.map((text) => text && el("p", { class: "warning" }, text)));
    setChildren(byId("evidence"), ...evidence(item));
  }

  /** @param {Item} item */
  function evidence(item) {
    const { evidence, source, entity, options, answer } = item.body;
    const credit = source && (/^https?:/i.test(source.url) ? el("a", { href: source.url, target: "_blank", rel: "noopener noreferrer" }, source.name) : source.name);
    return [
      evidence ? el("blockquote", { dir: "auto" }, ...marked(evidence.text, [options?.[answer], entity?.name])) : el("p", { class: "muted" }, _("No sentence of the show stands behind this cue.")),
      el(
        "p",
        { class: "origin" },
        evidence && linkButton(_("Hear it at {time}", { time: formatTime(editor.spokenAt(item)) }), () => editor.hear()),
        el("span", {}, _("Source:"), " ", credit ?? _("none given")),
        entity && linkButton(_("Not this {name}?", { name: entity.name ?? entity.id }), () => correct(entity)),
      ),
    ];
  }

  for (const input of [start, end]) {
    input.addEventListener("input", () => setTyping(true));
    input.addEventListener("blur", () => setTyping(false));
    input.addEventListener("change", () => {
      const [item, time] = [editor.current, readTime(input.value)];
      if (!item) return;
      if (!(time >= 0 && time < MAX_SECONDS)) editor.say(_("Write a time as 1:05, 1:05.5 or 65."));
      else if (input === start) editor.retime(time, time + item.end - item.start);
      else if (time > item.start) editor.retime(item.start, time);
      else editor.say(_("A cue must end after it starts."));
      if (editor.current) drawTimes(editor.current);
    });
  }
  editor.addEventListener("change", draw);
}

export function focusForm() {
  /** @type {HTMLElement | null} */ (byId("fields").querySelector("input, textarea"))?.focus();
}

/**
 * If drawing removes the control that has the focus, its successor gets it, or else the list.
 * @param {() => void} draw
 */
function keepingFocus(draw) {
  const focused = document.activeElement;
  draw();
  if (focused && !focused.isConnected) (document.getElementById(focused.id) ?? byId("queue")).focus({ preventScroll: true });
}

/**
 * @param {string} text
 * @param {(string | undefined)[]} phrases The first of these that the text holds is marked.
 */
function marked(text, phrases) {
  for (const phrase of phrases) {
    const found = phrase && new RegExp(`(?<![\\p{L}\\p{N}])${phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?![\\p{L}\\p{N}])`, "iu").exec(text);
    if (found) return [text.slice(0, found.index), el("mark", {}, found[0]), text.slice(found.index + found[0].length)];
  }
  return [text];
}
