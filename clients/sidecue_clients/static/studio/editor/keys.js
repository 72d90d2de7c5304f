/** @typedef {{ keys?: string[], button?: string, does?: string, run: () => unknown }} Command */

import { byId, el, setChildren } from "../../lib/dom.js";
import { slot } from "../../lib/storage.js";
import { explain } from "../request.js";
import { _ } from "../strings.js";

const NAMES = new Map(Object.entries({ " ": _("Space"), ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" }));
/** These work while typing too. */
const ANYWHERE = ["Ctrl+Enter", "Escape"];
/** Holding a key down must not accept or reject cues that nobody has seen. */
const ONCE = ["a", "r", "Ctrl+Enter", " "];

/**
 * Gives each command its keys, its button and its line in the help.
 * @param {Command[]} commands
 * @param {(text: string) => void} complain
 */
export function bindCommands(commands, complain) {
  const [singleKeys, remembered] = [byId("single-keys", HTMLInputElement), slot("localStorage", "studio-keys")];
  singleKeys.checked = remembered.read() !== false;
  singleKeys.addEventListener("change", () => remembered.write(singleKeys.checked));

  /** @param {Command} command */
  const run = async (command) => {
    try {
      await command.run();
    } catch (error) {
      complain(explain(error));
    }
  };
  for (const command of commands) if (command.button) byId(command.button).addEventListener("click", () => run(command));

  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
    const key = nameOf(event);
    const command = commands.find(({ keys }) => keys?.includes(key));
    if (!command || (key.length === 1 && !singleKeys.checked) || isFor(/** @type {Element} */ (event.target), key)) return;
    event.preventDefault();
    if (!(event.repeat && ONCE.includes(key))) run(command);
  });

  const label = (/** @type {string} */ key) => NAMES.get(key) ?? (/^[A-Z]$/.test(key) ? `Shift+${key}` : key.replace(/\b[a-z]$/, (letter) => letter.toUpperCase()));
  const lines = commands.map(({ keys = [], does }) => does && el("div", {}, el("dt", {}, does), el("dd", {}, ...keys.slice(0, 2).map((key) => el("kbd", {}, label(key))))));
  setChildren(byId("keys"), ...lines);
}

/**
 * A letter is in capitals only with Shift, whatever Caps Lock says. AltGr, which types brackets, is no Ctrl.
 * @param {KeyboardEvent} event
 */
function nameOf({ key = "", shiftKey, ctrlKey, metaKey, altKey }) {
  const cased = key.length > 1 ? key : shiftKey ? key.toUpperCase() : key.toLowerCase();
  if (altKey) return /^[[\]{}]$/.test(key) ? key : "";
  return ctrlKey || metaKey ? `Ctrl+${cased}` : cased;
}

/**
 * Whether a control has its own use for a key.
 * @param {Element} target
 * @param {string} key
 */
function isFor(target, key) {
  if (target.matches("textarea, select, input:not([type=radio], [type=checkbox], [type=range])")) return !ANYWHERE.includes(key);
  if (key === " ") return target.matches("button, summary, video, [type=radio], [type=checkbox]");
  return key.startsWith("Arrow") && target.matches("input, video");
}
